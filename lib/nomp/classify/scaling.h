#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// Shows each row of a set of features to `visit`, with its number, in any order and from several threads.
using RowVisitor = std::function<void(size_t, SparseRow)>;
using RowSource = std::function<void(const RowVisitor& visit)>;

/// x ↦ (x / the feature's training maximum)^power, which keeps zeros zero. A feature never seen in training is dropped.
struct Scaling {
  std::vector<float> inverse_maxima;
  double power = 1;

  float apply(uint32_t feature, float value) const {
    const float scaled = value * inverse_maxima[feature];
    if (power == 1) return scaled;
    return power == 0.5 ? std::sqrt(scaled) : std::pow(scaled, static_cast<float>(power));
  }
};

}  // namespace nomp::detail

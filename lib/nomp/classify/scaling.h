#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// A source calls `visit` with each of its rows and that row's number, in any order and from several threads.
using RowVisitor = std::function<void(size_t, SparseRow)>;
using RowSource = std::function<void(const RowVisitor& visit)>;

/// Maps x to (x / the feature's largest size in training)^power, which keeps zeros and signs. A feature never seen in
/// training is dropped.
struct Scaling {
  std::vector<float> inverse_maxima;
  double power = 1;

  float apply(uint32_t feature, float value) const {
    const float scaled = value * inverse_maxima[feature];
    if (power == 1) return scaled;
    const float size = std::abs(scaled);
    return std::copysign(power == 0.5 ? std::sqrt(size) : std::pow(size, static_cast<float>(power)), scaled);
  }

  /// Returns a source of the same rows, scaled. This must outlive it.
  RowSource apply(RowSource rows) const;
};

/// Finds each feature's largest size. Refuses rows that are all zero.
Scaling measure_scaling(const RowSource& source, size_t features, double power);

}  // namespace nomp::detail

// k(x, z) = exp(γ(cos(x, z) − 1)) of scaled rows: the Gaussian kernel of rows at unit length.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "nomp/classify/scaling.h"

namespace nomp::detail {

/// Scaled training rows. They lie in [−1, 1], so 16 bits hold them to five places, in half the memory of floats.
class Centres {
 public:
  static constexpr float kUnit = 32767;

  /// Row after row, in units of 1 / kUnit.
  Centres(size_t features, std::vector<int16_t> values);

  size_t size() const { return inverse_lengths_.size(); }
  size_t features() const { return features_; }
  const std::vector<int16_t>& values() const { return values_; }

  /// The values from a feature on, of the row at unit length. A row of zeros stays so.
  void operator()(size_t row, size_t first, std::span<float> out) const {
    const int16_t* stored = &values_[(row * features_) + first];
    const float inverse_length = inverse_lengths_[row];
    for (size_t i = 0; i < out.size(); ++i) out[i] = static_cast<float>(stored[i]) * inverse_length;
  }

  void keep_first(size_t count);

 private:
  size_t features_;
  std::vector<int16_t> values_;
  std::vector<float> inverse_lengths_;
};

inline float kernel_of(float cosine, double gamma) { return std::exp(static_cast<float>(gamma) * (cosine - 1)); }

struct Kernel {
  double gamma;
  Centres centres;

  /// For each of `count` unscaled rows, Σ k(row, centre) × the centre's row of `weights`. A row's bits do not depend on
  /// the other rows.
  Matrix score(size_t count, const RowSource& rows, const Scaling& scaling, const Matrix& weights) const;
};

}  // namespace nomp::detail

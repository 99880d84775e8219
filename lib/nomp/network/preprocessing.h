#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "nomp/base/fields.h"
#include "nomp/coding/dictionary.h"

namespace nomp::detail {

/// How a patch's brightness and contrast are normalised: to (x − mean) / √(variance + ε), with the variance over N − 1.
struct Contrast {
  /// Channels' means are measured from this, in such units. They are about the mean and the spread of photographs.
  static constexpr double kMiddle = 120;
  static constexpr double kSpread = 60;

  /// It keeps flat patches from amplifying their noise.
  double epsilon = 10;
  /// With this, each channel is centred on its own mean, which is added back in the end with this weight.
  std::optional<double> channel_means{};

  void fields(Fields& visit);

  /// Returns what the centred patch was divided by, or 0 if it was flat.
  double normalize(std::span<float> patch, size_t channels) const;
};

/// ZCA: x ↦ V (Λ + ε)^−½ Vᵀ (x − mean), for the eigenvectors V and eigenvalues Λ of the covariance over N.
struct Whitening {
  std::vector<float> mean;
  Matrix matrix;
};

Whitening fit_whitening(const Matrix& samples, double epsilon);
/// A whitening's matrix is symmetric and positive definite, and so is its inverse.
Matrix invert_whitening(Matrix matrix);

/// What is done to a patch of pixels before the first layer sees it.
class Preprocessor {
 public:
  Preprocessor(const Contrast& contrast, const std::optional<Whitening>& whitening);

  const Contrast& contrast() const { return contrast_; }
  std::optional<Whitening> whitening() const {
    return whitening_ ? std::optional(Whitening{mean_, whitening_->atoms().dense()}) : std::nullopt;
  }

  void apply(Matrix& patches, size_t channels) const;

 private:
  Contrast contrast_;
  std::vector<float> mean_;
  std::shared_ptr<const Dictionary> whitening_;
};

}  // namespace nomp::detail

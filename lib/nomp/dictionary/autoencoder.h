#pragma once

#include "nomp/coding/dictionary.h"
#include "nomp/dictionary/learner.h"

namespace nomp::detail {

struct AutoencoderOptions {
  /// The λ and the ε of λ Σ √(z² + ε).
  double penalty = 0.3;
  double smoothing = 1e-5;
  size_t batch = 256;
};

/// This is the gradient of the loss, summed over some signals.
struct AutoencoderGradient {
  Matrix atoms;
  /// These are the derivatives with respect to the logarithm of each gain.
  std::vector<double> gains;
};

/// The dictionary's gains must be positive.
AutoencoderGradient autoencoder_gradient(const Dictionary& dictionary, const Matrix& signals,
                                         const AutoencoderOptions& own);

}  // namespace nomp::detail

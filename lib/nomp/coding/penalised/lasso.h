#pragma once

#include <memory>

#include "nomp/coding/encoder.h"

namespace nomp::detail {

struct LassoOptions {
  double penalty;
  bool nonnegative;
  /// The duality gap, as a share of the objective. At λ = 0 the dual gives no bound, and this limits the cosine
  /// |dᵀr| / (‖d‖ ‖x‖) instead.
  double tolerance;
  /// The most rounds, each of which can admit 64 atoms.
  size_t rounds;
  /// This forces a Gram matrix, or forbids one. If it is unset, one is built once it pays.
  std::optional<bool> gram{};
};

std::unique_ptr<Encoder> make_lasso_solver(const Dictionary& dictionary, const LassoOptions& options);
}  // namespace nomp::detail

#pragma once

#include "nomp/base/method.h"
#include "nomp/coding/pursuit/qr_fit.h"

namespace nomp::detail {

/// Every method that may call this solver has this version in its cache keys, beside its own.
inline const Algorithm kNnls("solver", "nnls", 1);

/// min ‖x − Dz‖ subject to z ≥ 0, by Lawson and Hanson's method, on a `fit` that has just been started.
///
/// It goes on from the atoms `taken` and their `weights`. Whenever the fit on all atoms taken is optimal, it takes the
/// one that correlates most with the residual, up to `most_taken` in all, unless the residual is at most `enough` in
/// the caller's scale.
SparseRow solve_nnls(QrFit& fit, std::span<const uint32_t> taken, std::span<const double> weights, size_t most_taken,
                     double enough);

/// min ‖x − Dz‖² + λ‖z‖₁ by the same method, for a `level` of λ / (2‖x‖). The `weights` have their signs.
SparseRow solve_lasso(QrFit& fit, std::span<const uint32_t> taken, std::span<const double> weights, double level,
                      bool nonnegative);

}  // namespace nomp::detail

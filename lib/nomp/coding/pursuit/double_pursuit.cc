#include "nomp/coding/pursuit/double_pursuit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nomp::detail {
namespace {

/// The most that rounding a weight to float changes it by, as a share.
constexpr double kFloatRounding = 0x1p-24;

}  // namespace

SparseRow pursue_in_double(QrFit& fit, const PursuitOptions& options) {
  const bool is_signed = options.rule == PursuitRule::kSigned;
  const double enough = std::max(QrFit::kExplained, options.residual / fit.signal_length());
  std::vector<bool> is_taken(fit.atom_count());
  std::vector<double> weights;
  double least_error = HUGE_VAL;
  for (double residual = fit.form_residual(weights); residual > enough && weights.size() < options.sparsity;) {
    const auto best = fit.best_atom([&](uint32_t atom) { return !is_taken[atom]; }, is_signed);
    if (!best || !fit.join(*best)) break;
    is_taken[*best] = true;
    std::vector<double> solution = fit.solution();
    residual = fit.form_residual(solution);

    // The code is stored in float. Huge weights that cancel each other lose more by that than their last atom gains.
    const double size = std::sqrt(std::inner_product(solution.begin(), solution.end(), solution.begin(), 0.0));
    const double error = std::hypot(residual, kFloatRounding * size);
    if (error > least_error) break;
    least_error = error;

    weights = std::move(solution);
    if (is_signed) continue;
    for (double& weight : weights) weight = std::max(weight, 0.0);
    residual = fit.form_residual(weights);
  }
  return fit.code(weights);
}

}  // namespace nomp::detail

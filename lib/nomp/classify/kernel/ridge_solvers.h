// Kernel ridge regression, from the cosines of all rows with the first few, which are the centres.
#pragma once

#include <optional>
#include <vector>

#include "nomp/classify/kernel/trapezoid.h"

namespace nomp::detail {

/// A row for each class and a column for each training row: ±1, or zeros to leave that row out.
using Targets = Matrix;
/// A row for each class and a column for each centre. None if the ridge is too small for float.
using Coefficients = std::optional<Matrix>;

/// Solves (K + ridge I) α = y. Every row is a centre.
Coefficients solve_exactly(const Trapezoid& cosines, const Targets& targets, double gamma, double ridge,
                           const Tally& tally);

/// Nyström's method, as a linear ridge regression on Φ = KL⁻ᵀ, where LLᵀ is the centres' own kernel matrix. The plain
/// normal equations would square K's condition, which float cannot afford.
class Nystrom {
 public:
  Nystrom(Trapezoid cosines, const Targets& targets, double gamma, const Tally& tally);

  Coefficients solve(double ridge, const Tally& tally) const;

 private:
  Trapezoid features_;
  /// ΦᵀΦ, and below it YΦ.
  Trapezoid normal_;
};

/// The last fit, which turns the cosines' memory into its own.
Coefficients solve_in_place(Trapezoid cosines, const Targets& targets, double gamma, double ridge, const Tally& tally);

}  // namespace nomp::detail

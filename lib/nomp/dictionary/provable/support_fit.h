// Coding for the learners that choose a signal's atoms by a rule of their own, and then fit it by least squares.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "nomp/dictionary/learner.h"

namespace nomp::detail {

/// A rule picks the atoms that code a unit signal, from its correlations with the unit atoms and their Gram matrix.
using SupportRule = std::function<std::vector<uint32_t>(std::span<const float> correlations, const Matrix& gram)>;

struct SupportFit {
  SparseMatrix codes;
  /// The mean of ‖x − Dz‖².
  double residual;
};

/// Solves min ‖x − Dz‖ for each signal over the atoms that `rule` picks. Atoms that depend on the others are left out.
SupportFit fit_supports(const Vectors& signals, const Vectors& atoms, const SupportRule& rule);

/// Returns the indices of the `count` largest absolute values, the largest first. Zeros are left out.
std::vector<uint32_t> largest_entries(std::span<const float> values, size_t count);

/// A learner that is told how many atoms each signal has. Its objective is the mean of ‖x − Dz‖² under the atoms that a
/// round starts from.
class SupportLearner : public Learner {
 public:
  SupportLearner() : Learner({.rounds = 10, .round_cost = 30}) {}

  void fields(Fields& visit) override;

  /// Refuses so many atoms that their products with each other would take too long, or too much memory.
  void require_size(size_t dimension) const override;

  size_t sparsity = 5;
};

}  // namespace nomp::detail

// What a row adds to another, for the setting `gain_over`.
#pragma once

#include <optional>

#include "harness/results/results.h"

namespace nomp::detail {

struct Gain {
  double value = 0;
  /// The standard error of the differences, if both cells had the same replicates, folds or draws of labels. A fold
  /// that is hard for one is hard for the other, so this can be far below either cell's own.
  std::optional<double> spread{};
  /// These are the paired differences. There are none if the cells cannot be paired.
  std::vector<double> differences{};
};

/// Returns nothing unless the cell asks for a gain, and both it and its baseline have records of the same quantity.
std::optional<Gain> gain_of(const Results& results, size_t cell);

}  // namespace nomp::detail

// The accuracy regression: values against those pinned in the spec.
#pragma once

#include <string>
#include <vector>

#include "nomp/study/results.h"

namespace nomp::detail {

struct PinCheck {
  /// How many of the cells have a pinned value.
  size_t checked = 0;
  /// A line for each of those that moved by more than its tolerance, or has no record.
  std::vector<std::string> failures{};
};

/// A pinned cell without a tolerance must not move at all.
PinCheck check_pins(const Results& results, const std::vector<size_t>& cells);

}  // namespace nomp::detail

// What a reader needs to know under a table.
#pragma once

#include <string>
#include <vector>

#include "harness/results/results.h"

namespace nomp::detail {

struct Caption {
  std::string text{};
  /// This is a command for the reader to type. It follows the text.
  std::string code{};
};

/// Returns the captions. With `for_print`, those about verdicts and commands are left out.
std::vector<Caption> captions_of(const Results& results, bool for_print = false);

}  // namespace nomp::detail

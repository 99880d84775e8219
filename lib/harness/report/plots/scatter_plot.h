#pragma once

#include <string>

#include "harness/results/results.h"

namespace nomp::detail {

/// Returns a script with a labelled point for each row that has both scatter values, or nothing if no row has.
std::string scatter_script(const Results& results);

}  // namespace nomp::detail

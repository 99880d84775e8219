#pragma once

#include <string>

#include "harness/results/results.h"

namespace nomp::detail {

/// Returns a script with a panel for each `panel` label, and a tile for each measured cell at its x and y. All panels
/// have the same axes and colours. The script is empty if nothing is measured.
std::string heat_map_script(const Results& results);

}  // namespace nomp::detail

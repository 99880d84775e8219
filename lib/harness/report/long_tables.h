// Results in long form, for a data frame: each column has one type, and each line one observation.
#pragma once

#include <string>

#include "harness/results/results.h"

namespace nomp::detail {

/// Returns a line for each replicate, fold or draw of each cell that ran, with a column for each setting that varies.
std::string tidy_csv(const Results& results);

/// Returns a line for each candidate in each choice, or an empty string if no cell chose.
std::string candidates_csv(const Results& results);

}  // namespace nomp::detail

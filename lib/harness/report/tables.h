// A study's table in each format.
#pragma once

#include <string>

#include "harness/report/grid.h"
#include "harness/results/results.h"

namespace nomp::detail {

std::string markdown_grid(Grid grid);
/// Returns the table, its captions and its claims, with no title.
std::string markdown_table(const Results& results);
/// Returns the title, the table, its captions and its claims.
std::string plain_table(const Results& results);
/// Returns a `table` with its caption and label. It needs only the package booktabs.
std::string latex_table(const Results& results);
std::string csv_table(const Results& results);

}  // namespace nomp::detail

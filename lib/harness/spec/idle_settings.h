// A setting that changes no cell makes a table of equal numbers, which reads as a finding. So it is refused.
#pragma once

#include "harness/spec/tabulate.h"

namespace nomp::detail {

/// The cells of a table that a run was asked for.
struct Selection {
  const Table* table;
  std::vector<size_t> cells;
};

/// Refuses every setting that changes no cell, and says what would make it apply. docs/specs.md has the rules.
void refuse_idle_settings(const std::vector<Selection>& selections);

}  // namespace nomp::detail

// From a spec and the command line's overrides to a table of resolved cells.
#pragma once

#include <string>
#include <vector>

#include "harness/spec/mistakes.h"
#include "harness/spec/schema.h"
#include "harness/spec/spec.h"

namespace nomp::detail {

struct Overrides {
  bool quick = false;
  /// KEY=VALUE
  std::vector<std::string> sets{};
  /// KEY=A,B,C
  std::vector<std::string> sweeps{};
  /// Rows for under the spec's own: a label, and KEY=VALUE for each setting.
  std::vector<std::pair<std::string, std::vector<std::string>>> rows{};

  bool any() const { return quick || !sets.empty() || !sweeps.empty() || !rows.empty(); }
};

struct Table {
  Spec spec;
  Study study;
  /// What each cell was given, and where.
  std::vector<Given> given;
  /// Of the overrides' rows, which are run whichever others are selected.
  size_t first_added_cell = SIZE_MAX;
  bool is_quick = false;
  /// What --set gave, and the first value of each --sweep.
  Given typed{};

  /// Runs `check`, and puts the file, the line and the cell in front of what it refuses.
  void check_cell(size_t cell, const std::function<void()>& check) const;
  /// The same, but it adds to `mistakes`, once for all the cells that have the same one. Returns whether all was well.
  bool check_cell(size_t cell, const std::function<void()>& check, Mistakes& mistakes) const;
};

/// A cell is the defaults, then the spec, its column, its row, [sweep], [quick], --set and --sweep.
Table tabulate(Spec spec, const Overrides& overrides);

/// For messages: `"NOMP-20" in "Full data"`.
std::string name_of(const Cell& cell);

/// Letters and digits of the text, fit for a file's name.
std::string slug(std::string_view text);

}  // namespace nomp::detail

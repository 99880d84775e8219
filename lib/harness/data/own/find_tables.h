// Which of a folder's tables label its pictures.
#pragma once

#include "harness/data/own/sheet.h"

namespace nomp::detail {

struct FoundTable {
  Sheet sheet;
  /// As the spec or the table's name has it.
  std::optional<Split> split;
};

/// The tables that the spec names, or that lie in the folders that it names; and unless it names the training pictures,
/// the other tables that name pictures. The training table is the first. Refuses several for one split.
std::vector<FoundTable> find_tables(const DataFolder& folder, const OwnLocation& given, const BySplit<fs::path>& named);

}  // namespace nomp::detail

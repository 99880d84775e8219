// A results folder: study.toml, records/*.toml and atoms/*.npy. All else in it is made from those by the report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nomp/base/files.h"
#include "nomp/study/record.h"
#include "nomp/study/study.h"

namespace nomp::detail {

struct CellResult {
  /// Only a record that still matches the cell's settings and this build's algorithms.
  std::optional<Record> record{};
  /// Otherwise why there is none: "never run", "stale: …" or the cell's obstacle.
  std::string why_not_run{};
};

struct Results {
  fs::path folder{};
  Study study{};
  /// One for each of the study's cells.
  std::vector<CellResult> cells{};
};

bool is_results_folder(const fs::path& folder);
Results load_results(const fs::path& folder);

}  // namespace nomp::detail

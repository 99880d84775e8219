// A results folder: study.toml, records/*.toml and atoms/*.npy. All else in it is made from those by the report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/results/record.h"
#include "harness/spec/study.h"
#include "nomp/base/files.h"

namespace nomp::detail {

struct CellResult {
  /// Only a record that still matches the cell's settings and images, and this build's algorithms.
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
/// The results folders in `root`, and in its other folders.
std::vector<Results> load_results_under(const fs::path& root);

/// The records in a folder that match the cells of `study`, which need not be the study stored there.
Results match_records(const fs::path& folder, Study study);

/// The last record of the cell with these labels, whether or not it is stale.
std::optional<Record> last_record(const fs::path& folder, const Cell& cell);

/// For Cell::images, from the fingerprints of the splits. The test images count only for a cell that scores them.
std::string digest_of_images(const Settings& fingerprints, bool with_test);
/// Gives the cells whose images are missing those that the study in `folder` knew for the same settings.
void recall_images(const fs::path& folder, Study& study);

void store_study(const fs::path& folder, const Study& study);
/// Replaces the record of the cell with these labels. `atoms` are the bytes of the file that the record names.
void store_record(const fs::path& folder, const Record& record, std::string_view atoms);
/// The name in atoms/ of a file with these bytes.
std::string atoms_file_name(std::string_view atoms);
/// Whether a file in atoms/ has such a name, with this ending. Any other is the user's.
bool is_named_by_nomp(const fs::path& atoms_file, std::string_view ending);
/// Removes the records that a relabelled cell has replaced, and the atoms that no record names.
void tidy_results(const Results& results);

}  // namespace nomp::detail

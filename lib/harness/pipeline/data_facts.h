#pragma once

#include "harness/data/data_options.h"

namespace nomp::detail {

/// What planning needs to know of a cell's data. For data that is missing it comes from the catalogue, which is
/// enough to check a spec and estimate its cost.
struct DataFacts {
  DataOutline outline{};
  /// By split; of the official folds; and under "any_size.", of a user's pictures before resizing.
  Settings fingerprints{};
  size_t smallest_class = 0;
  /// The same, if each group counts once.
  size_t fewest_distinct = 0;
  size_t smallest_class_in_fold = 0;
  bool is_full = false;
  /// Empty for data that is missing.
  std::vector<std::string> class_names{};
  PixelRange range{};
  /// None for data that is missing.
  const Dataset* dataset = nullptr;
};

DataFacts facts_of(const Dataset& dataset);
DataFacts facts_from_catalogue(const DataOptions& data);

/// The memory of the program and the images.
double resting_bytes(const DataOptions& options, const DataFacts& data);

/// Of a data set's official folds.
std::string fingerprint_folds(const Dataset& dataset);

}  // namespace nomp::detail

#pragma once

#include <string>
#include <vector>

#include "harness/data/published/catalogue.h"
#include "nomp/base/files.h"

namespace nomp::detail {

struct DataStatus {
  std::string name;
  /// One of missing, present, full, labelled, sample, unverified and damaged, then perhaps a colon and details.
  std::string state;
  /// The folder that is read, or where it would be.
  std::string where;
  /// False only if damaged.
  bool ok = true;
};

/// Each set in the catalogue, judged by the sizes of its files.
std::vector<DataStatus> list_datasets(const fs::path& root, const fs::path& catalogue_file = {});
/// Each set in the catalogue, judged by its fingerprints.
std::vector<DataStatus> verify_datasets(const fs::path& root, const fs::path& catalogue_file = {});

/// Judges a copy that has been read already.
DataStatus verified_status(const CatalogueEntry& entry, const Dataset& data, const fs::path& folder);

}  // namespace nomp::detail

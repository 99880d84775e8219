// A copy of a catalogued data set on this machine.
#pragma once

#include <optional>

#include "harness/data/dataset.h"
#include "harness/data/published/catalogue.h"

namespace nomp::detail {

/// Returns the set's folder under `root`, or else the system's, or nothing if neither has all the files.
std::optional<fs::path> find_copy(const CatalogueEntry& entry, const fs::path& root);

/// Reads all that the folder holds, in canonical order.
Dataset read_copy(const CatalogueEntry& entry, const fs::path& folder);

/// Returns the option that points a `nomp data` command to `root`. The default root needs none.
std::string data_option(const fs::path& root);

}  // namespace nomp::detail

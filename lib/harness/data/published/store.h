// Bringing data sets into the data folder. A `catalogue_file` replaces the built-in catalogue.
//
// A set's folder appears whole or not at all, and a different copy that was there is kept under another name.
#pragma once

#include <string_view>

#include "harness/data/published/status.h"
#include "harness/io/progress.h"
#include "nomp/base/files.h"

namespace nomp::detail {

/// Downloads, verifies and unpacks, unless the full set is there. Resumes an earlier download.
void fetch_dataset(std::string_view name, const fs::path& root, Progress& progress,
                   const fs::path& catalogue_file = {});

/// Imports a set from an archive, an unpacked copy or a folder of PNGs. The source is left as it is.
void import_dataset(std::string_view name, const fs::path& source, const fs::path& root, Progress& progress,
                    const fs::path& catalogue_file = {});

}  // namespace nomp::detail

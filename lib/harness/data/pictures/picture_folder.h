// Walking a user's folders.
#pragma once

#include <vector>

#include "nomp/base/files.h"

namespace nomp::detail {

/// What a folder holds, without hidden files and what file managers leave behind.
std::vector<fs::path> list_visible(const fs::path& folder);

/// Each list is sorted by the bytes of its names.
struct FolderContents {
  std::vector<fs::path> folders{};
  /// These are in any format, so that one that nomp cannot read is refused and not overlooked.
  std::vector<fs::path> pictures{};
  std::vector<fs::path> other_files{};
};

/// The visible things directly in a folder, without links that lead back up. Refuses a folder that cannot be read.
FolderContents look_in(const fs::path& folder);
/// The files in it and in all folders under it. A folder that several links lead to is read once.
FolderContents look_under(const fs::path& folder);
/// Returns the pictures under a folder. Given a file, it returns that file.
std::vector<fs::path> list_pictures(const fs::path& path);

}  // namespace nomp::detail

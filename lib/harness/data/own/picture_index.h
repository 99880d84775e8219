#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "nomp/base/files.h"

namespace nomp::detail {

/// Finds pictures by what a table calls them: a path or its end, with or without the file's ending.
class PictureIndex {
 public:
  /// The paths are relative to the data's folder.
  explicit PictureIndex(const std::vector<fs::path>& paths);

  /// Places among the paths: several, if the name is ambiguous. A longer path than any of them, as from another
  /// machine, means the longest one that it ends in.
  std::vector<size_t> find(std::string name) const;

 private:
  std::unordered_map<std::string, size_t> by_path_;
  std::unordered_map<std::string, std::vector<size_t>> by_ending_;
};

}  // namespace nomp::detail

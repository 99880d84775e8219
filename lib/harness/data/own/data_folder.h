#pragma once

#include "harness/data/own/picture_index.h"
#include "harness/data/own/picture_table.h"

namespace nomp::detail {

/// The files under a user's folder, at any depth, without those in nomp's results folders.
class DataFolder {
 public:
  explicit DataFolder(fs::path path);

  const fs::path& path() const { return path_; }
  fs::path relative(const fs::path& file) const { return file.lexically_relative(path_); }
  const std::vector<fs::path>& pictures() const { return pictures_; }
  const std::vector<fs::path>& other_files() const { return other_files_; }
  /// The folders directly in it that hold pictures, the fullest first.
  const std::vector<fs::path>& picture_folders() const { return picture_folders_; }

  /// The pictures that a cell of `table` may mean.
  std::vector<fs::path> find(const std::string& cell, const fs::path& table) const;

  std::vector<fs::path> unused_pictures(const PictureTable& table) const;
  /// Adds notes that name what the table does not use.
  void note_unused(PictureTable& table) const;

 private:
  fs::path path_;
  std::vector<fs::path> pictures_;
  std::vector<fs::path> other_files_;
  std::vector<fs::path> picture_folders_;
  /// Made when a table first asks.
  mutable std::optional<PictureIndex> index_;
};

/// The names of the folders that a relative path leads through.
std::vector<std::string> folders_on(const fs::path& way);

}  // namespace nomp::detail

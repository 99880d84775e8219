// Every layout of a user's data is read into the same rows: picture, label, split and group.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/data/pictures/picture_array.h"

namespace nomp::detail {

enum class Split : uint8_t { kTrain, kValidation, kTest, kUnlabeled };
inline constexpr std::array kSplits{Split::kTrain, Split::kValidation, Split::kTest, Split::kUnlabeled};
inline constexpr std::array<std::string_view, 4> kSplitNames{"train", "validation", "test", "unlabeled"};

/// Something for each split.
template <class T>
struct BySplit : std::array<T, kSplits.size()> {
  T& operator[](Split split) { return this->at(static_cast<size_t>(split)); }
  const T& operator[](Split split) const { return this->at(static_cast<size_t>(split)); }
};

inline std::string name_of(Split split) { return std::string(kSplitNames.at(static_cast<size_t>(split))); }

/// These stand in for a column, to take labels or groups from where the pictures lie.
inline constexpr std::string_view kFolderName = "folder name";
inline constexpr std::string_view kFileName = "file name";
inline constexpr std::string_view kNoColumn = "none";

/// What a spec says of its data's layout. Whatever is empty is found from the files.
struct OwnLocation {
  /// A folder, a table of the pictures beside it, or an .npz file.
  fs::path path{};
  /// Each is a folder or a table under `path`, or what the data itself calls one of its splits.
  std::string train{};
  std::string validation{};
  std::string test{};
  std::string picture_column{};
  std::string label_column{};
  std::string split_column{};
  std::string group_column{};
  /// Rows whose picture or label is missing, and pictures that cannot be read, do not stop the run.
  bool skip_broken = false;

  auto operator<=>(const OwnLocation&) const = default;
};

struct PictureRow {
  /// Empty for an image of its split's array.
  fs::path file{};
  size_t index = 0;
  /// Empty in the unlabelled split.
  std::string label{};
  Split split = Split::kTrain;
  /// Empty if the picture stands alone.
  std::string group{};
};

struct PictureTable {
  std::vector<PictureRow> rows{};
  BySplit<std::optional<PictureArray>> arrays{};
  /// The folder, table or array that each split came from, for messages.
  BySplit<std::string> sources{};
  /// What the groups are, as in "the column patient". Empty if nothing has named any.
  std::string grouped_by{};
  /// The tables and arrays that were read.
  std::vector<fs::path> files_read{};
  /// The folders in which any new picture would become a part of the data.
  std::vector<fs::path> searched_folders{};
  /// What the run says of the reading, a sentence each.
  std::vector<std::string> notes{};

  void add(PictureRow row, const std::string& source) {
    if (sources[row.split].empty()) sources[row.split] = source;
    rows.push_back(std::move(row));
  }
  bool has(Split split) const { return !sources[split].empty(); }
};

}  // namespace nomp::detail

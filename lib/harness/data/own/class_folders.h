// The reader of labels and groups that are given by where pictures lie, or by what they are called.
#pragma once

#include "harness/data/own/data_folder.h"

namespace nomp::detail {

/// The name of a picture's folder, or its own without the number at the end, as `column` is kFolderName or kFileName.
/// Empty for any other column.
std::string name_in_path(const fs::path& picture, const std::string& column);

/// Adds the pictures under `folder`, without those that the table has already, and without the folders in `taken`. Each
/// folder in it is a class, unless data.label_column says otherwise. A folder of held-out pictures that has no classes
/// is unlabelled, if it `may_lack_labels`. Folders such as cat/train/ and cat/test/ give their pictures' splits.
void read_class_folders(const fs::path& folder, Split split, const std::vector<fs::path>& taken, bool may_lack_labels,
                        const OwnLocation& given, PictureTable& table);

/// Refuses folders that were about to be read as classes, if they may be splits. No shape tells those apart.
void refuse_if_splits(const DataFolder& folder, const std::vector<fs::path>& taken, const OwnLocation& given);

/// Makes groups of the folders that divide the training pictures further than their classes do.
void group_by_folders(const DataFolder& folder, PictureTable& table);

}  // namespace nomp::detail

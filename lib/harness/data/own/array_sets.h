// The reader of NumPy's arrays, as .npy files or in an .npz file: train_images and train_labels as MedMNIST names them,
// x_train and y_train as Keras does, or just images and labels. Arrays with a value for each image are read as a
// table's columns are.
#pragma once

#include "harness/data/own/column_roles.h"

namespace nomp::detail {

/// The files directly in the folder that hold its labelled images. Empty if those are not arrays.
std::vector<fs::path> find_arrays(const DataFolder& folder);

/// The .npz file of each split, where the spec has `named` such files, or they are called train.npz, test.npz and so
/// on. Empty if the data is not stored so.
std::map<Split, fs::path> find_archives(const DataFolder& folder, const BySplit<fs::path>& named,
                                        const OwnLocation& given);

/// The .npy file of unlabelled images and those that go with it, if there is one.
std::vector<fs::path> find_unlabeled_array(const DataFolder& folder);

class ArrayReader {
 public:
  /// The table outlives it.
  ArrayReader(OwnLocation given, PictureTable& table) : given_(std::move(given)), table_(table) {}

  /// Adds the files' images. Their split is that of a split array, or else `split`, or else the one in their name. The
  /// training images go first, since the others take their labels and groups from arrays of the same names.
  void read(const std::vector<fs::path>& files, std::optional<Split> split = std::nullopt);

 private:
  struct Array;

  void open(const fs::path& file, std::vector<Array>& arrays);
  Sheet columns_beside(const Array& images, std::vector<Array>& arrays) const;
  ColumnRoles find_array_roles(const Sheet& sheet, const Array& images, Split split);
  void add_rows(const Sheet& sheet, const ColumnRoles& roles, const NpyReader& images, Split split);

  OwnLocation given_;
  PictureTable& table_;
  bool is_first_ = true;
};

}  // namespace nomp::detail

// The reader of NumPy's arrays, as .npy files or in an .npz file: train_images and train_labels as MedMNIST names them,
// x_train and y_train as Keras does, or just images and labels.
#pragma once

#include "harness/data/own/data_folder.h"

namespace nomp::detail {

/// The files directly in the folder that hold its labelled images. Empty if those are not arrays.
std::vector<fs::path> find_arrays(const DataFolder& folder);

/// The .npy file of unlabelled images, if there is one.
std::vector<fs::path> find_unlabeled_array(const DataFolder& folder);

void read_arrays(const std::vector<fs::path>& files, const OwnLocation& given, PictureTable& table);

}  // namespace nomp::detail

// From a user's images to a data set.
#pragma once

#include "harness/data/data_options.h"
#include "harness/data/own/own_images.h"

namespace nomp::detail {

struct SplitRequest {
  /// These two count only if the images have no test set of their own.
  double test_fraction = DataOptions().test_fraction;
  uint64_t seed = 1;
  /// The first this many images of each class are kept, in canonical order. 0 keeps all.
  size_t train_per_class = 0;
  size_t test_per_class = 0;
  /// Unless it is 0, this many images of each class are left to train on, and `test_fraction` is ignored.
  size_t split_per_class = 0;
  Overlap overlap = Overlap::kRefused;
};

/// Without a test split, test images are chosen by a hash of the seed and each picture's pixels, so that renaming a
/// file does not move it. Its copies and its group go with it. Unlabelled images, less any that are tied to a
/// validation or test image, add to the training images as the dictionaries' source.
Dataset split_own_images(const OwnImages& own, const SplitRequest& request);

}  // namespace nomp::detail

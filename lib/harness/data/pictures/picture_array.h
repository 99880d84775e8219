// Images in NumPy's .npy files.
#pragma once

#include "harness/data/pictures/stored_picture.h"
#include "harness/io/npy.h"

namespace nomp::detail {

/// N × H × W, or N × H × W × C. No channel is opacity, unless the caller takes it so.
class PictureArray {
 public:
  explicit PictureArray(NpyReader array);

  size_t size() const { return array_.shape().front(); }
  Shape shape() const { return shape_; }
  StoredPicture decode(size_t image) const;

 private:
  NpyReader array_;
  Shape shape_;
};

}  // namespace nomp::detail

// A decoded picture of any size, on its way to a network's shape.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/data/pictures/pixel_range.h"

namespace nomp::detail {

/// Returns how many bands its Raster has. A grey picture gets three equal ones, so that it mixes with colour.
size_t bands_of(const StoredPicture& picture);

/// Red, green and blue, or any other number of bands than one or three, from 0 to 255 and with nothing transparent.
class Raster {
 public:
  /// With `has_8_bits`, its values are rounded to whole numbers now and after fitting.
  Raster(StoredPicture picture, Scale scale, bool has_8_bits);

  /// Returns a hash that is equal for equal pixels, whatever file held them.
  uint64_t identity() const;
  /// Resizes it into values by row, column and channel. `shape` has this one's bands, or one for grey.
  std::vector<float> framed(Shape shape, Framing framing, Enlarging enlarging = Enlarging::kArea) const;

 private:
  Shape shape_;
  PixelValues values_;
};

}  // namespace nomp::detail

#pragma once

#include <span>

#include "nomp/images/image_set.h"

namespace nomp::detail {

class Fields;

/// Along a side that shrinks, each new pixel is the mean of the area that it covers. Pixels go by row, then column,
/// then channel.
void resize(std::span<const float> pixels, Shape from, std::span<float> resized, Shape to,
            Enlarging enlarging = Enlarging::kArea);
void resize(std::span<const uint8_t> pixels, Shape from, std::span<float> resized, Shape to,
            Enlarging enlarging = Enlarging::kArea);

/// Visits the option `enlarge`. Its default counts as unset, so it is in no cache key, record or model.
void enlarging_field(Fields& visit, Enlarging& enlarging);

}  // namespace nomp::detail

// A model records how pictures of any size and depth become its input, and the harness converts them accordingly.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "nomp/images/image_set.h"

namespace nomp::detail {

class Fields;

/// What becomes of a picture whose proportions are not those of the shape.
enum class Framing : uint8_t {
  kCrop,     ///< the largest centred part that has them
  kPad,      ///< all of it, centred on grey
  kStretch,  ///< all of it, distorted
};
inline constexpr std::array<std::string_view, 3> kFramings{"crop", "pad", "stretch"};
/// It loses no part of a picture, and spends no pixels on a border.
inline constexpr Framing kDefaultFraming = Framing::kStretch;

struct Scale {
  double black = 0;
  double white = 255;

  auto operator<=>(const Scale&) const = default;
};

struct PixelRange {
  Scale scale{};
  /// The median of the training pictures' brightest values. Input on a smaller scale stays far below it.
  double typical_peak = 255;
  /// Whether 8 bits hold every training value. Pixels are then rounded to those, and else never.
  bool has_8_bits = true;
};

inline constexpr size_t kMostImageSide = 4096;

struct InputFormat {
  Shape framed{};
  Framing framing = kDefaultFraming;
  /// Framed pictures are resized to this side without rounding, as `data.size` does to a published set. At 0 they
  /// are not resized.
  size_t side = 0;
  Enlarging enlarging = Enlarging::kArea;
  /// A picture's features are the mean of its own and its mirror image's.
  bool averages_mirror = false;
  /// It is empty in a model from before format 3, which took each picture on the scale of its type, in 8 bits.
  std::optional<PixelRange> range{};

  /// Visits every member, for a model's file.
  void fields(Fields& visit);

  Shape shape() const { return side == 0 ? framed : Shape{side, side, framed.channels}; }
};

}  // namespace nomp::detail

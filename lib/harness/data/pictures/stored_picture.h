// A picture's values as its file holds them, before anyone knows which of them is white.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "nomp/images/image_set.h"

namespace nomp::detail {

inline constexpr size_t kRgb = 3;
inline constexpr size_t kMostPixels = 150'000'000;

enum class Storage : uint8_t { kFlags, kBytes, kWords, kIntegers, kFloats };

/// By row, column and channel. Bytes stay bytes, since a photograph in floats is large.
using PixelValues = std::variant<std::vector<uint8_t>, std::vector<float>>;

struct StoredPicture {
  /// Opacity aside, one channel is grey, and three are red, green and blue.
  Shape shape{};
  Storage storage = Storage::kBytes;
  PixelValues values{};
  /// Whether the last channel is opacity.
  bool has_opacity = false;
  /// The number that the file's header calls white, if it is not the largest of its type; or else 0. Bytes have been
  /// spread from it to 255, and words are as the file has them.
  uint16_t stated_white = 0;

  size_t colours() const { return shape.channels - (has_opacity ? 1 : 0); }
};

/// Brings numbers from 0 to `white` to the nearest of 0 to 255.
std::vector<uint8_t> spread_over_bytes(std::vector<uint8_t> numbers, uint32_t white);

/// Refuses a picture of more than kMostPixels, or of more values than so many have in four channels.
void require_few_pixels(std::string_view name, Shape claimed);

}  // namespace nomp::detail

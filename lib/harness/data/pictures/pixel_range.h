// Which values are black and white. A data set settles that once, on its training pictures, and all else is held to it.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/data/pictures/stored_picture.h"
#include "nomp/images/input_format.h"

namespace nomp::detail {

/// What a picture's colour values span.
struct Levels {
  Storage storage;
  float least;
  float most;
  /// These say whether 8 bits hold all the values exactly, for a white of 1, of 255 and of 65535.
  std::array<bool, 3> has_8_bits;
  /// As in StoredPicture.
  uint16_t stated_white = 0;
};

/// Refuses, by `name`, a value that is not finite.
Levels levels_of(const StoredPicture& picture, const std::string& name);

/// Pictures that are judged together.
struct PictureLevels {
  /// None for a picture that cannot be read.
  std::vector<std::optional<Levels>> levels;
  std::function<std::string(size_t)> name;
};

/// Takes the `given` scale, or the smallest usual one that holds the pictures. Refuses them if that is in doubt.
PixelRange settle_range(const PictureLevels& training, const std::optional<Scale>& given);

/// Returns the scale of each picture. That is the range's scale, except that a picture keeps the full scale of its type
/// if the range is a full scale too. So 8-bit files mix with floats from 0 to 1. Refuses pictures on any other scale,
/// and advises the `remedy`.
std::vector<Scale> scales_within(const PixelRange& range, const PictureLevels& pictures, std::string_view remedy);

/// Gives the pictures the scale that the user states. Refuses those that have values outside it.
std::vector<Scale> stated_scales(Scale scale, const PictureLevels& pictures);

/// Gives each picture the full scale of its type, for a model that has no range.
std::vector<Scale> scales_by_type(const PictureLevels& pictures, std::string_view remedy);

/// Reads black and white from a list of two numbers, which messages call `what`.
Scale to_scale(std::string_view what, const std::vector<double>& numbers);

}  // namespace nomp::detail

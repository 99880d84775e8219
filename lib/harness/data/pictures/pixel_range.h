// Which values are black and white. A data set settles that once, on its training pictures, and all else is held to it.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/data/pictures/stored_picture.h"
#include "nomp/images/intake.h"

namespace nomp::detail {

/// What a picture's colour values span.
struct Levels {
  Storage storage;
  float least;
  float most;
  /// Whether 8 bits hold them all, if white is 1, 255 or 65535.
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

/// The scale of each picture. It is the range's, unless both that and the picture use the whole of their type: an 8-bit
/// file and floats from 0 to 1 then show the same thing. Refuses pictures on any other scale, and advises the `remedy`.
std::vector<Scale> scales_within(const PixelRange& range, const PictureLevels& pictures, std::string_view remedy);

/// The scale that the user states for the pictures. Refuses those that leave it.
std::vector<Scale> stated_scales(Scale scale, const PictureLevels& pictures);

/// For a model that has no range: each type's own scale.
std::vector<Scale> scales_by_type(const PictureLevels& pictures, std::string_view remedy);

/// From a list of two numbers, which messages call `what`.
Scale to_scale(std::string_view what, const std::vector<double>& numbers);

}  // namespace nomp::detail

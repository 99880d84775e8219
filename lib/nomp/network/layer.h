#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "nomp/images/image_set.h"
#include "nomp/matrix.h"

namespace nomp::detail {

/// `kBest` stands only in a recipe, until training has chosen one of the others.
enum class Pooling : uint8_t { kMax, kMean, kBest };
inline constexpr std::array<std::string_view, 3> kPoolings{"max", "mean", "best"};
inline std::string_view name_of(Pooling pooling) { return kPoolings.at(static_cast<size_t>(pooling)); }

/// How a layer reads the map below it, and what it hands on.
struct Wiring {
  size_t patch = 6;
  size_t stride = 1;
  /// Outputs at each position: the atoms, or twice as many if the code is split.
  size_t features = 0;
  bool split_input = false;
  bool split_code = false;

  /// Above the first layer: the share of the correlations below that survives at each position, and the side of the
  /// squares that those are then pooled over, without the positions by which each reaches into the next.
  double input_keep = 0.1;
  size_t input_pool = 1;
  size_t input_overlap = 0;
  Pooling input_pooling = Pooling::kMax;

  /// Signed atoms are learned, and made nonnegative by the paper's equation 10.
  bool twins = false;

  size_t atoms() const { return split_code ? features / 2 : features; }
  /// How many of so many correlations below survive.
  size_t kept_of(size_t correlations) const;
  /// The map below, once pooled.
  Shape pooled(Shape below) const;
};

struct LayerSizes {
  /// After pooling.
  Shape input;
  /// No positions if the patch is larger than the input.
  Shape output;
  /// The length of one patch, before any split.
  size_t dimension;
  /// The side of the square of pixels that one position sees, and the pixels from one position to the next.
  size_t field;
  size_t step;
};

std::vector<LayerSizes> lay_out(Shape image, std::span<const Wiring> layers);

/// Images, or their feature maps, one after another; each by row, then column, then channel.
struct Maps {
  Maps(size_t maps, Shape each) : shape(each), values(maps, each.size()) {}

  size_t count() const { return values.rows(); }
  float* at(size_t map, size_t y, size_t x) { return &values(map, ((y * shape.width) + x) * shape.channels); }
  /// Copies the square whose corner is (y, x).
  void cut(size_t map, size_t y, size_t x, size_t side, float* out) const;
  /// Flips every map left to right.
  void mirror();
  /// Every map moved so many positions down and to the right. Its edges are repeated to fill the gap.
  Maps moved(ptrdiff_t by) const;

  Shape shape;
  Matrix values;
};

}  // namespace nomp::detail

// Regions are the parts of a map that codes are pooled over.
#pragma once

#include <vector>

#include "nomp/base/fields.h"

namespace nomp::detail {

/// Where a position lies along one side of a map, and the region that it is weighed for.
struct AxisPlace {
  size_t position;
  size_t positions;
  size_t region;
  size_t regions;
};

/// An option of a layer that changes how much each position counts in each region. One file declares and registers
/// it, and specs, cache keys, models and devices then all know it.
class PoolingOption : public Method {
 public:
  static constexpr std::string_view kFamily = "pooling";

  /// Returns a factor of at least 0. A position's weight is the product of all options' factors along both sides of
  /// the map. Every region must be left with some position whose weight is not 0.
  virtual float weight(const AxisPlace& place) const = 0;

  /// Returns the side of a region's window, in sides of a region. Up to 1, only the region's own positions are weighed.
  virtual double reach() const { return 1; }
};

/// A pyramid of square grids.
struct Regions {
  /// The weight of one row of positions in one row of regions, or of a column in a column.
  struct Share {
    size_t place;
    float weight;
  };

  std::vector<size_t> grids{2};
  /// The options that have any field set. Without one, each region is a plain box.
  std::vector<Chosen<PoolingOption>> options{};

  void fields(Fields& visit);

  /// Returns the number of regions: 4 for {2}, and 21 for {1, 2, 4}.
  size_t count() const;

  /// Returns the side of a region's window, in sides of a region.
  double reach() const;

  /// Returns the shares of each of a side's positions. Where boxes are uneven the longer come first: 27 is 14 + 13.
  std::vector<std::vector<Share>> shares(size_t positions, size_t grid) const;
};

}  // namespace nomp::detail

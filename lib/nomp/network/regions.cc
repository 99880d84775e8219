#include "nomp/network/regions.h"

#include <cmath>

namespace nomp::detail {
namespace {

/// A window ends there, at about 1% of its peak, so that a fine grid's features stay sparse.
constexpr double kMostDeviations = 3;

}  // namespace

void Regions::fields(Fields& visit) {
  visit("grid", grids, between(1, 64),
        "Codes are pooled for the classifier over a grid of this side. Several make a pyramid.");
  visit("blur", blur, between(kLeastBlur, kMostBlur),
        "Regions overlap: codes are weighted by a Gaussian about each centre. This is its deviation, in sides of a "
        "region.",
        "none");
}

size_t Regions::count() const {
  size_t regions = 0;
  for (const size_t grid : grids) regions += grid * grid;
  return regions;
}

double Regions::reach() const { return blur ? 2 * kMostDeviations * *blur : 1; }

std::vector<std::vector<Regions::Share>> Regions::shares(size_t positions, size_t grid) const {
  std::vector<std::vector<Share>> all(positions);
  if (!blur) {
    for (size_t position = 0; position < positions; ++position) all[position] = {{position * grid / positions, 1}};
    return all;
  }
  for (size_t position = 0; position < positions; ++position) {
    for (size_t place = 0; place < grid; ++place) {
      // A difference of whole numbers, so that mirror images get the same weights.
      const double apart =
          static_cast<double>(((2 * position) + 1) * grid) - static_cast<double>(((2 * place) + 1) * positions);
      const double deviations = std::abs(apart) / (2 * static_cast<double>(positions) * *blur);
      if (deviations <= kMostDeviations)
        all[position].push_back({place, static_cast<float>(std::exp(-deviations * deviations / 2))});
    }
  }
  return all;
}

}  // namespace nomp::detail

#include "nomp/images/resize.h"

#include <algorithm>
#include <cmath>

#include "nomp/base/check.h"
#include "nomp/base/fields.h"

namespace nomp::detail {
namespace {

/// An old pixel's part in a new one, along an axis. The weights of a new pixel add up to the number of old ones.
struct Share {
  size_t pixel;
  double weight;
};

/// The old pixels under each new one along an axis. With old pixels `to` long and new ones `from` long, all lengths
/// are whole numbers, so sums of 8-bit values are exact and only the last division rounds.
std::vector<std::vector<Share>> overlaps(size_t from, size_t to) {
  std::vector<std::vector<Share>> all(to);
  for (size_t target = 0; target < to; ++target) {
    const size_t start = target * from;
    const size_t end = start + from;
    for (size_t pixel = start / to; pixel * to < end; ++pixel) {
      const size_t length = std::min(end, (pixel + 1) * to) - std::max(start, pixel * to);
      all[target].push_back({pixel, static_cast<double>(length)});
    }
  }
  return all;
}

/// Keys's cubic with a = −1/2, which is exact for quadratics. At an edge, the pixels that are there share the weight.
std::vector<std::vector<Share>> cubic_shares(size_t from, size_t to) {
  std::vector<std::vector<Share>> all(to);
  for (size_t target = 0; target < to; ++target) {
    const size_t under = ((2 * target) + 1) * from / (2 * to);
    double total = 0;
    for (size_t pixel = under - std::min<size_t>(under, 2); pixel < std::min(from, under + 3); ++pixel) {
      const double apart = static_cast<double>(((2 * target) + 1) * from) - static_cast<double>(((2 * pixel) + 1) * to);
      const double x = std::abs(apart) / static_cast<double>(2 * to);
      if (x >= 2) continue;
      const double weight = x < 1 ? 1 + (x * x * ((1.5 * x) - 2.5)) : -0.5 * (x - 1) * (x - 2) * (x - 2);
      all[target].push_back({pixel, weight});
      total += weight;
    }
    for (Share& share : all[target]) share.weight *= static_cast<double>(from) / total;
  }
  return all;
}

template <class Pixel>
void filter(std::span<const Pixel> pixels, Shape from, std::span<float> resized, Shape to, Enlarging enlarging) {
  invariant(from.channels == to.channels && pixels.size() == from.size() && resized.size() == to.size());
  const bool is_cubic = enlarging == Enlarging::kCubic;
  const auto shares = [&](size_t old, size_t side) {
    return is_cubic && side > old ? cubic_shares(old, side) : overlaps(old, side);
  };
  const auto columns = shares(from.width, to.width);
  const auto area = static_cast<double>(from.positions());
  std::vector<double> band(from.width * from.channels);
  auto out = resized.begin();
  for (const auto& rows : shares(from.height, to.height)) {
    std::ranges::fill(band, 0);
    for (const Share& row : rows) {
      for (size_t i = 0; i < band.size(); ++i) band[i] += row.weight * pixels[(row.pixel * band.size()) + i];
    }
    for (const auto& covered : columns) {
      for (size_t channel = 0; channel < to.channels; ++channel) {
        double sum = 0;
        for (const Share& column : covered) sum += column.weight * band[(column.pixel * to.channels) + channel];
        // A cubic overshoots at a sharp edge.
        *out++ = static_cast<float>(is_cubic ? std::clamp(sum / area, 0.0, 255.0) : sum / area);
      }
    }
  }
}

}  // namespace

void resize(std::span<const float> pixels, Shape from, std::span<float> resized, Shape to, Enlarging enlarging) {
  filter(pixels, from, resized, to, enlarging);
}

void resize(std::span<const uint8_t> pixels, Shape from, std::span<float> resized, Shape to, Enlarging enlarging) {
  filter(pixels, from, resized, to, enlarging);
}

void enlarging_field(Fields& visit, Enlarging& enlarging) {
  std::optional<Value> word = enlarging == Enlarging::kCubic ? std::optional(Value("cubic")) : std::nullopt;
  visit.value("enlarge", word, {.type = Domain::Type::kWord, .words = {"area", "cubic"}},
              "How images that are smaller than `size` are enlarged. `area` gives blocks of equal pixels, and `cubic` "
              "interpolates between the pixels.",
              "`\"area\"`");
  if (word) enlarging = std::get<std::string>(*word) == "cubic" ? Enlarging::kCubic : Enlarging::kArea;
}

}  // namespace nomp::detail

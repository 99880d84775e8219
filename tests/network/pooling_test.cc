#include "nomp/network/pooling.h"

#include <cmath>

#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

using Floats = std::vector<float>;

/// On a side of length 1.
double window(size_t position, size_t positions, size_t place, size_t grid, double blur) {
  const auto centre = [](size_t i, size_t of) { return (static_cast<double>(i) + 0.5) / static_cast<double>(of); };
  const double deviations = (centre(position, positions) - centre(place, grid)) * static_cast<double>(grid) / blur;
  return std::abs(deviations) > 3 ? 0 : std::exp(-0.5 * deviations * deviations);
}

/// The codes have a row for each position, and signs.
void append_blurred_region(const Matrix& codes, Shape map, size_t grid, size_t region, double blur, Floats& maxima,
                           Floats& means) {
  for (size_t feature = 0; feature < map.channels; ++feature) {
    double largest = 0;
    double sum = 0;
    double area = 0;
    for (size_t at = 0; at < map.positions(); ++at) {
      const double weight = window(at / map.width, map.height, region / grid, grid, blur) *
                            window(at % map.width, map.width, region % grid, grid, blur);
      const double value =
          std::max(0.0F, feature < codes.cols() ? codes(at, feature) : -codes(at, feature - codes.cols()));
      largest = std::max(largest, weight * value);
      sum += weight * value;
      area += weight;
    }
    maxima.push_back(static_cast<float>(largest));
    means.push_back(static_cast<float>(sum / area));
  }
}

}  // namespace

TEST_CASE("pooling: a sparse signed code is split by sign, and three positions fall into regions of two and one") {
  RegionPooler pooler(1, {3, 3, 4}, {{2}}, true);
  const SparseMatrix codes = to_sparse({{2, -4}, {6, 0}, {0, 3}});
  for (size_t row = 0; row < 3; ++row) pooler.put(row, codes.row(row));
  const Pooled pooled = pooler.finish();
  CHECK(largest_difference(pooled.maxima.row(0).first(8), Floats{6, 0, 0, 4, 0, 3, 0, 0}) == 0);
  CHECK(largest_difference(pooled.means.row(0).first(8), Floats{2, 0, 0, 1, 0, 1.5, 0, 0}) == 0);
}

TEST_CASE("pooling: a blurred region of 3 × 3 weighs a corner by 1 / e at a deviation of one position") {
  RegionPooler pooler(1, {3, 3, 1}, read_fields<Regions>(Settings().set("grid", 1).set("blur", 1.0 / 3)), false);
  pooler.put(8, Floats{2});
  const Pooled pooled = pooler.finish();
  CHECK(pooled.maxima(0, 0) == doctest::Approx(0.735759));
  CHECK(pooled.means(0, 0) == doctest::Approx(0.735759 / 4.897640));
}

TEST_CASE("pooling: a blurred pyramid agrees with its twin, for dense and for sparse codes") {
  constexpr Shape kMap{11, 7, 18};
  const Matrix codes = random_matrix(kMap.positions(), 9, 1, false, 0.3);
  const SparseMatrix sparse = to_sparse(codes);
  for (const double blur : {0.25, 0.6, 2.0}) {
    const auto regions = read_fields<Regions>(Settings().set("grid", std::vector{1.0, 3.0, 7.0}).set("blur", blur));
    Floats maxima;
    Floats means;
    for (const size_t grid : regions.grids) {
      for (size_t region = 0; region < grid * grid; ++region)
        append_blurred_region(codes, kMap, grid, region, blur, maxima, means);
    }
    RegionPooler pooler(2, kMap, regions, true);
    for (size_t at = 0; at < codes.rows(); ++at) pooler.put(at, codes.row(at));
    pooler.seek(codes.rows());
    for (size_t at = 0; at < codes.rows(); ++at) pooler.put(at, sparse.row(at));
    const Pooled pooled = pooler.finish();
    for (size_t image = 0; image < 2; ++image) {
      CHECK(largest_difference(pooled.maxima.row(image), maxima) < 1e-5);
      CHECK(largest_difference(pooled.means.row(image), means) < 1e-5);
    }
  }
}

}  // namespace nomp::detail

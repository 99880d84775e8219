// The 16-bit kernels behind the screens. Rows are aligned, and padded to a multiple of kScreenTile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace nomp::detail {

inline constexpr size_t kScreenTile = 128;
/// `peaks` holds this many values for each tile.
inline constexpr size_t kPeaksPerTile = 16;

struct WeightedRow {
  const int16_t* row;
  int16_t weight;
};

/// scores = Σ row × weight / 2¹⁵, each product rounded. Returns the largest score, or with `absolute` the largest
/// absolute value. A tile's `peaks` are such that its own largest is among them.
int16_t sum_rows(std::span<const WeightedRow> rows, size_t size, bool absolute, int16_t* scores, int16_t* peaks);

/// Prefetches the start of the row that sum_rows is about to get last. sum_rows prefetches the rest of it.
void start_loading(const int16_t* row, size_t size);

/// Sets `found` to the ascending indices of the scores, or absolute scores, that are above `level`.
void find_above(const int16_t* scores, const int16_t* peaks, size_t size, bool absolute, int16_t level,
                std::vector<uint32_t>& found);

/// out = round(values × scale), which must fit.
void to_fixed_point(std::span<const float> values, float scale, int16_t* out);

}  // namespace nomp::detail

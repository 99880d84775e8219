#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace nomp::detail {

/// Atom a belongs to bucket a mod kBuckets. Rows are aligned, and padded to a multiple of this.
inline constexpr size_t kBuckets = 64;

struct ScaledRow {
  const float* row;
  float weight;
};

/// The atom of each bucket whose correlation is furthest above its limit, and by how much. The first wins a tie.
struct Leaders {
  std::array<float, kBuckets> excesses;
  std::array<int32_t, kBuckets> atoms;
};

/// correlations = Σ weight × row. With `absolute`, a negative correlation counts as much as a positive one.
void scan_atoms(std::span<const ScaledRow> terms, const float* limits, size_t size, bool absolute, float* correlations,
                Leaders& leaders);

}  // namespace nomp::detail

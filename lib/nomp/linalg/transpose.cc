#include "nomp/linalg/transpose.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace nomp::detail {
namespace {

/// Every processor has vectors of this size, so the compiler's own will do.
using Four = float __attribute__((vector_size(16)));

/// Within a band of a strip, whole cache lines are read and written before the next are touched.
constexpr size_t kBand = 16;
constexpr size_t kStrip = 64;

template <int kLane>
Four interleave(Four one, Four other) {
  return Four{one[kLane], other[kLane], one[kLane + 1], other[kLane + 1]};
}

void transpose_square(const float* from, size_t from_stride, float* to, size_t to_stride) {
  std::array<Four, 4> rows{};
  for (size_t r = 0; r < 4; ++r) std::memcpy(&rows[r], from + (r * from_stride), sizeof(Four));
  // Interleaving the upper rows with the lower ones, twice over, transposes them.
  for (int deal = 0; deal < 2; ++deal)
    rows = {interleave<0>(rows[0], rows[2]), interleave<2>(rows[0], rows[2]), interleave<0>(rows[1], rows[3]),
            interleave<2>(rows[1], rows[3])};
  for (size_t c = 0; c < 4; ++c) std::memcpy(to + (c * to_stride), &rows[c], sizeof(Four));
}

}  // namespace

void transpose(const float* from, size_t from_stride, size_t rows, size_t cols, float* to, size_t to_stride) {
  const size_t whole_rows = rows / 4 * 4;
  const size_t whole_cols = cols / 4 * 4;
  for (size_t strip = 0; strip < whole_cols; strip += kStrip) {
    for (size_t band = 0; band < whole_rows; band += kBand) {
      for (size_t c = strip; c < std::min(whole_cols, strip + kStrip); c += 4) {
        for (size_t r = band; r < std::min(whole_rows, band + kBand); r += 4)
          transpose_square(from + (r * from_stride) + c, from_stride, to + (c * to_stride) + r, to_stride);
      }
    }
  }
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = r < whole_rows ? whole_cols : 0; c < cols; ++c)
      to[(c * to_stride) + r] = from[(r * from_stride) + c];
  }
}

Matrix transpose_of(const Matrix& matrix) {
  Matrix result(matrix.cols(), matrix.rows());
  transpose(matrix.values().data(), matrix.cols(), matrix.rows(), matrix.cols(), result.values().data(), result.cols());
  return result;
}

}  // namespace nomp::detail

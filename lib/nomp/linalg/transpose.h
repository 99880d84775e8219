#pragma once

#include "nomp/matrix.h"

namespace nomp::detail {

/// to(c, r) = from(r, c). The strides are the floats from one row of each to the next.
void transpose(const float* from, size_t from_stride, size_t rows, size_t cols, float* to, size_t to_stride);
Matrix transpose_of(const Matrix& matrix);

}  // namespace nomp::detail

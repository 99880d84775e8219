// Products of many long rows with a few vectors. The rows are read where they lie, once for all the vectors.
#pragma once

#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// A view: each row is `cols` floats that belong to someone else. No result depends on the other vectors that are
/// given with its own, or on the number of threads.
struct DenseRows {
  std::vector<const float*> rows;
  size_t cols = 0;

  static DenseRows of(const Matrix& matrix);

  /// vᵀx: a row for each vector, and a column for each of these rows.
  Matrix multiply(const Matrix& vectors) const;
  /// Σ βx, for each row of `coefficients`.
  Matrix combine(const Matrix& coefficients) const;
};

}  // namespace nomp::detail

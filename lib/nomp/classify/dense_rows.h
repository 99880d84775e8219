// Products of many long rows with a few vectors. The rows are read where they lie, once for all the vectors.
#pragma once

#include <memory>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// A copy of DenseRows on a device, with the same products.
class HeldRows {
 public:
  virtual ~HeldRows() = default;
  virtual Matrix multiply(const Matrix& vectors) const = 0;
  virtual Matrix combine(const Matrix& coefficients) const = 0;
};

/// A view: each row is `cols` floats that belong to someone else. No result depends on the other vectors that are
/// given with its own, or on the number of threads.
struct DenseRows {
  /// `multiply` sums so many columns apart, which for ten vectors stay in the L1 cache while the rows go by.
  static constexpr size_t kSlice = 512;
  /// `combine` sums so many rows apart.
  static constexpr size_t kCombinedRows = 12;

  std::vector<const float*> rows;
  size_t cols = 0;
  std::shared_ptr<const HeldRows> held{};

  static DenseRows of(const Matrix& matrix);

  /// The same view, whose products run on the current device if that has room for the rows as they are now.
  DenseRows on_device() const;

  /// vᵀx: a row for each vector, and a column for each of these rows.
  Matrix multiply(const Matrix& vectors) const;
  /// Σ βx, for each row of `coefficients`.
  Matrix combine(const Matrix& coefficients) const;
};

}  // namespace nomp::detail

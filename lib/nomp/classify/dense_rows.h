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

/// A view of rows of `cols` floats, which it does not own. A vector's result depends neither on the other vectors in
/// the same call nor on the number of threads.
struct DenseRows {
  /// `multiply` sums each run of this many columns apart. For ten vectors, a run stays in the L1 cache while the rows
  /// go by.
  static constexpr size_t kSlice = 512;
  /// `combine` sums each run of this many rows apart.
  static constexpr size_t kCombinedRows = 12;

  std::vector<const float*> rows;
  size_t cols = 0;
  std::shared_ptr<const HeldRows> held{};

  static DenseRows of(const Matrix& matrix);

  /// Returns the same view, whose products run on the current device if that has room for the rows as they are now.
  DenseRows on_device() const;

  /// Returns vᵀx, with a row for each vector, and a column for each of these rows.
  Matrix multiply(const Matrix& vectors) const;
  /// Returns Σ βx for each row β of `coefficients`.
  Matrix combine(const Matrix& coefficients) const;
};

}  // namespace nomp::detail

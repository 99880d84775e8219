#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>

#include "nomp/matrix.h"

namespace nomp::detail {

/// A matrix as a device multiplies it: in slices of columns. The product of two rows is one chain of multiply-adds for
/// each slice, and those are added in order, just as the CPU adds the results of one Panels after another.
class SlicedRows {
 public:
  /// Sets a row's values within one slice. It is called from many threads, and perhaps again for each product.
  using Access = std::function<void(size_t row, std::span<float> values)>;

  struct Range {
    size_t first;
    size_t count;
  };

  /// Where the sums are kept. Both are called from many threads, with a part of a row. Without `load` they start at
  /// zero.
  struct Sums {
    std::function<void(size_t row, size_t first_col, std::span<float> values)> load;
    std::function<void(size_t row, size_t first_col, std::span<const float> values)> store;
  };

  virtual ~SlicedRows() = default;

  /// Appends so many columns. No product will use the rows before `first_row`.
  virtual void add_slice(size_t first_row, size_t cols, Access read) = 0;

  /// Adds `sign` × (row i · the other's row j) to the sum (i, j), for all i in `rows` and j in `cols`. The sign is 1 or
  /// −1, and the other matrix has slices of the same widths, on the same device.
  virtual void add_products(Range rows, const SlicedRows& other, Range cols, float sign, const Sums& sums) const = 0;

  /// The products of the first `rows` rows with the other's first `cols`.
  Matrix multiply(size_t rows, const SlicedRows& other, size_t cols) const {
    Matrix products(rows, cols);
    add_products({0, rows}, other, {0, cols}, 1,
                 {nullptr, [&](size_t row, size_t first, std::span<const float> values) {
                    std::ranges::copy(values, &products(row, first));
                  }});
    return products;
  }

  /// Appends `cols` columns in slices of `width`. read(row, first_col, values) sets the values from that column on.
  template <class Read>
  void add_slices(size_t cols, size_t width, const Read& read) {
    for (size_t first = 0; first < cols; first += width) {
      add_slice(0, std::min(width, cols - first),
                [=](size_t row, std::span<float> values) { read(row, first, values); });
    }
  }
};

}  // namespace nomp::detail

#pragma once

#include <cstddef>
#include <cstdint>

#include "nomp/base/buffer.h"

namespace nomp::detail {

/// Dense atoms laid out for the product with a batch of signals, in float or in 16-bit fixed point (where a product
/// is a × b / 2¹⁵, rounded).
///
/// BLAS is not used for two reasons. This kernel skips the zeros of the signals, which are half of a sign-split
/// patch; and each result is summed in order of dimension, so its bits do not depend on the rest of the batch.
///
/// A panel holds 128 bytes of atoms for each dimension. A slice of its dimensions stays in the L1 cache while the whole
/// batch passes over it.
template <class T>
class Panels {
 public:
  static constexpr size_t kWidth = 128 / sizeof(T);

  Panels() = default;
  /// `atoms` is row-major, `count` × `dimension`.
  Panels(const T* atoms, size_t count, size_t dimension);

  bool empty() const { return count_ == 0; }
  /// out[s × out_stride + a] = signal s · atom a, for row-major `signals`, and as many atoms as fit in that stride.
  void multiply(const T* signals, size_t signal_count, T* out, size_t out_stride) const;

 private:
  size_t count_ = 0;
  size_t dimension_ = 0;
  Buffer<T> values_;
};

extern template class Panels<float>;
extern template class Panels<int16_t>;

}  // namespace nomp::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// Sparse atoms laid out for the product with a batch of signals. The batch is transposed, so that each nonzero of
/// an atom is one multiply-add over a whole tile of signals. Dimensions are taken in slabs whose part of that tile
/// stays in the L2 cache. Each result is summed in order of dimension, whatever else is in the batch.
class SparseProduct {
 public:
  static constexpr size_t kTile = 64;
  static constexpr size_t kSlab = 1024;

  struct Slab {
    std::vector<uint32_t> starts{0};
    std::vector<uint16_t> offsets{};
    std::vector<float> weights{};
  };

  SparseProduct() = default;
  explicit SparseProduct(const SparseMatrix& atoms);

  /// out(s, a) = signal s · atom a. `out` has that shape already.
  void multiply(const Matrix& signals, Matrix& out) const;

 private:
  std::vector<Slab> slabs_;
};

}  // namespace nomp::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// Sparse atoms laid out for the product with a batch of signals. The batch is transposed, so that each nonzero of
/// an atom is one multiply-add over a whole tile of signals. Each result is summed in the same order, whatever
/// else is in the batch.
///
/// The atoms are cut into blocks: a block's dimensions of the tile stay in the L1 cache, and its atoms' sums in L2.
class SparseProduct {
 public:
  static constexpr size_t kTile = 64;
  static constexpr size_t kBlockDimensions = 96;
  static constexpr size_t kBlockAtoms = 512;
  /// The atoms stream from memory once for each tile, and are prefetched this many nonzeros ahead.
  static constexpr size_t kLookAhead = 256;

  /// One atom's nonzeros within a block.
  struct Run {
    uint16_t atom;
    uint16_t size;
  };
  /// The blocks lie one after another, ordered by their atoms and then by their dimensions.
  struct Blocks {
    std::vector<uint16_t> run_counts;
    /// A block's runs are sorted by size, which lets the processor predict where each ends.
    std::vector<Run> runs;
    std::vector<uint16_t> offsets;
    std::vector<float> weights;
  };

  SparseProduct() = default;
  explicit SparseProduct(const SparseMatrix& atoms);

  /// out(s, a) = signal s · atom a. `out` has that shape already.
  void multiply(const Matrix& signals, Matrix& out) const;

 private:
  Blocks blocks_;
};

}  // namespace nomp::detail

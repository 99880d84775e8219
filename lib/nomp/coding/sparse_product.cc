#include "nomp/coding/sparse_product.h"

#include <algorithm>
#include <array>

#include "nomp/base/buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nomp/coding/sparse_product.cc"
#include <hwy/foreach_target.h>

#include "nomp/coding/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nomp::detail::HWY_NAMESPACE {
namespace {

/// `tile` is dimensions × kTile and `sums` is atoms × kTile.
void add_slab(const SparseProduct::Slab& slab, const float* tile, float* sums) {
  constexpr size_t kVectors = 8;
  constexpr size_t kTile = SparseProduct::kTile;
  constexpr size_t kStep = kLanes<float>;
  const Tag<float> tag;
  for (size_t atom = 0; atom + 1 < slab.starts.size(); ++atom) {
    for (size_t column = 0; column < kTile; column += kVectors * kStep) {
      float* out = sums + (atom * kTile) + column;
      std::array<Vector<float>, kVectors> sum;
      for (size_t v = 0; v < kVectors; ++v) sum[v] = hn::Load(tag, out + (v * kStep));
      for (size_t i = slab.starts[atom]; i < slab.starts[atom + 1]; ++i) {
        const float* row = tile + slab.offsets[i] + column;
        const auto weight = broadcast(slab.weights[i]);
        for (size_t v = 0; v < kVectors; ++v) sum[v] = multiply_add(weight, hn::Load(tag, row + (v * kStep)), sum[v]);
      }
      for (size_t v = 0; v < kVectors; ++v) hn::Store(sum[v], tag, out + (v * kStep));
    }
  }
}

}  // namespace
}  // namespace nomp::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nomp::detail {
namespace {

HWY_EXPORT(add_slab);

/// to(c, r) = from(r, c), in strips that stay in the L1 cache.
void transpose(const float* from, size_t from_stride, size_t rows, size_t cols, float* to, size_t to_stride) {
  constexpr size_t kStrip = 8;
  for (size_t first = 0; first < rows; first += kStrip) {
    const size_t last = std::min(rows, first + kStrip);
    for (size_t c = 0; c < cols; ++c) {
      for (size_t r = first; r < last; ++r) to[(c * to_stride) + r] = from[(r * from_stride) + c];
    }
  }
}

}  // namespace

SparseProduct::SparseProduct(const SparseMatrix& atoms) : slabs_(divide_up(atoms.cols, kSlab)) {
  static_assert((kSlab - 1) * kTile <= UINT16_MAX);
  for (size_t atom = 0; atom < atoms.rows(); ++atom) {
    const SparseRow row = atoms.row(atom);
    for (size_t i = 0; i < row.size(); ++i) {
      Slab& slab = slabs_[row.indices[i] / kSlab];
      slab.offsets.push_back(static_cast<uint16_t>(row.indices[i] % kSlab * kTile));
      slab.weights.push_back(row.values[i]);
    }
    for (Slab& slab : slabs_) slab.starts.push_back(static_cast<uint32_t>(slab.weights.size()));
  }
}

void SparseProduct::multiply(const Matrix& signals, Matrix& out) const {
  thread_local Buffer<float> tile(kSlab * kTile);
  thread_local Buffer<float> sums;
  sums.make_room(out.cols() * kTile);
  for (size_t first = 0; first < signals.rows(); first += kTile) {
    const size_t count = std::min(kTile, signals.rows() - first);
    std::fill_n(sums.data(), out.cols() * kTile, 0.0F);
    for (size_t slab = 0; slab < slabs_.size(); ++slab) {
      const size_t depth = std::min(kSlab, signals.cols() - (slab * kSlab));
      transpose(&signals.row(first)[slab * kSlab], signals.cols(), count, depth, tile.data(), kTile);
      HWY_DYNAMIC_DISPATCH(add_slab)(slabs_[slab], tile.data(), sums.data());
    }
    transpose(sums.data(), kTile, out.cols(), count, out.row(first).data(), out.cols());
  }
}

}  // namespace nomp::detail
#endif

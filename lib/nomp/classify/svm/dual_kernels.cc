#include "nomp/classify/svm/dual_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nomp/classify/svm/dual_kernels.cc"
#include <hwy/foreach_target.h>

#include "nomp/linalg/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nomp::detail::HWY_NAMESPACE {
namespace {

constexpr Tag<float> kTag;

BatchValues score_row(SparseRow row, const float* weights) {
  constexpr size_t kChains = 8;
  BatchValues scores{};
  for (size_t lane = 0; lane < kBatchSize; lane += kLanes<float>) {
    std::array<Vector<float>, kChains> sums;
    for (auto& sum : sums) sum = hn::Zero(kTag);
    size_t i = 0;
    for (; i + kChains <= row.size(); i += kChains) {
      for (size_t k = 0; k < kChains; ++k) {
        const auto of_column = hn::Load(kTag, weights + (row.indices[i + k] * kBatchSize) + lane);
        sums[k] = multiply_add(broadcast(row.values[i + k]), of_column, sums[k]);
      }
    }
    auto total = hn::Zero(kTag);
    for (const auto& sum : sums) total = hn::Add(total, sum);
    for (; i < row.size(); ++i)
      total =
          multiply_add(broadcast(row.values[i]), hn::Load(kTag, weights + (row.indices[i] * kBatchSize) + lane), total);
    hn::StoreU(total, kTag, &scores[lane]);
  }
  return scores;
}

void add_row(SparseRow row, const BatchValues& steps, float* weights) {
  for (size_t lane = 0; lane < kBatchSize; lane += kLanes<float>) {
    const auto step = hn::LoadU(kTag, &steps[lane]);
    for (size_t i = 0; i < row.size(); ++i) {
      float* of_column = weights + (row.indices[i] * kBatchSize) + lane;
      hn::Store(multiply_add(broadcast(row.values[i]), step, hn::Load(kTag, of_column)), kTag, of_column);
    }
  }
}

}  // namespace
}  // namespace nomp::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nomp::detail {

HWY_EXPORT(score_row);
HWY_EXPORT(add_row);

BatchValues score_row(SparseRow row, const float* weights) { return HWY_DYNAMIC_DISPATCH(score_row)(row, weights); }

void add_row(SparseRow row, const BatchValues& steps, float* weights) {
  HWY_DYNAMIC_DISPATCH(add_row)(row, steps, weights);
}

}  // namespace nomp::detail
#endif

#include "nomp/coding/pursuit/screen_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nomp/coding/pursuit/screen_kernels.cc"
#include <hwy/foreach_target.h>

#include "nomp/linalg/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nomp::detail::HWY_NAMESPACE {
namespace {

constexpr Tag<int16_t> kShorts;
constexpr size_t kStep = kLanes<int16_t>;
constexpr size_t kVectors = 8;
constexpr size_t kLookAhead = 8 * kScreenTile;

HWY_INLINE void prefetch(const int16_t* values, size_t size) {
  constexpr size_t kCacheLine = 32;
  for (size_t i = 0; i < size; i += kCacheLine) __builtin_prefetch(values + i, 0, 2);
}

void start_loading(const int16_t* row, size_t size) { prefetch(row, std::min(size, kLookAhead)); }

// The sums stay in registers across all rows, and the search for their maximum rides on the same pass.
template <bool kAbsolute>
int16_t sum_tiles(std::span<const WeightedRow> rows, size_t size, int16_t* scores, int16_t* peaks) {
  auto best = hn::Set(kShorts, INT16_MIN);
  for (size_t tile = 0; tile < size; tile += kScreenTile) {
    auto peak = hn::Set(kShorts, INT16_MIN);
    if (tile + kLookAhead < size) prefetch(rows.back().row + tile + kLookAhead, kScreenTile);
    for (size_t first = tile; first < tile + kScreenTile; first += kVectors * kStep) {
      std::array<Vector<int16_t>, kVectors> sums;
      for (auto& sum : sums) sum = hn::Zero(kShorts);
      for (const WeightedRow& term : rows) {
        const auto weight = hn::Set(kShorts, term.weight);
        for (size_t v = 0; v < kVectors; ++v) {
          sums[v] = multiply_add(weight, hn::Load(kShorts, term.row + first + (v * kStep)), sums[v]);
        }
      }
      for (size_t v = 0; v < kVectors; ++v) {
        hn::Store(sums[v], kShorts, scores + first + (v * kStep));
        peak = hn::Max(peak, kAbsolute ? hn::Abs(sums[v]) : sums[v]);
      }
    }
    hn::Store(peak, kShorts, peaks + (tile / kScreenTile * kPeaksPerTile));
    best = hn::Max(best, peak);
  }
  return hn::GetLane(hn::MaxOfLanes(kShorts, best));
}

int16_t sum_rows(std::span<const WeightedRow> rows, size_t size, bool absolute, int16_t* scores, int16_t* peaks) {
  return absolute ? sum_tiles<true>(rows, size, scores, peaks) : sum_tiles<false>(rows, size, scores, peaks);
}

HWY_INLINE uint64_t lanes_above(const int16_t* values, bool absolute, Vector<int16_t> levels) {
  const auto lanes = hn::Load(kShorts, values);
  const auto above = hn::VecFromMask(kShorts, hn::Gt(absolute ? hn::Abs(lanes) : lanes, levels));
  // Highway takes the bits of 16-bit lanes with PEXT, which runs in microcode on AMD's processors before Zen 3.
  const hn::Rebind<int8_t, Tag<int16_t>> bytes;
  uint64_t bits = 0;
  hn::StoreMaskBits(bytes, hn::MaskFromVec(hn::DemoteTo(bytes, above)), reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

void find_above(const int16_t* scores, const int16_t* peaks, size_t size, bool absolute, int16_t level,
                std::vector<uint32_t>& found) {
  constexpr size_t kWord = 64;
  found.clear();
  const auto levels = hn::Set(kShorts, level);
  for (size_t tile = 0; tile < size; tile += kScreenTile, peaks += kPeaksPerTile) {
    if (hn::AllFalse(kShorts, hn::Gt(hn::Load(kShorts, peaks), levels))) continue;
    for (size_t first = tile; first < tile + kScreenTile; first += kWord) {
      uint64_t bits = 0;
      for (size_t i = 0; i < kWord; i += kStep) bits |= lanes_above(scores + first + i, absolute, levels) << i;
      for (; bits != 0; bits &= bits - 1) found.push_back(static_cast<uint32_t>(first + std::countr_zero(bits)));
    }
  }
}

void to_fixed_point(std::span<const float> values, float scale, int16_t* out) {
  const Tag<float> floats;
  const hn::Rebind<int16_t, Tag<float>> shorts;
  size_t i = 0;
  for (; i + kLanes<float> <= values.size(); i += kLanes<float>) {
    const auto rounded = hn::NearestInt(hn::Mul(hn::LoadU(floats, &values[i]), hn::Set(floats, scale)));
    hn::StoreU(hn::DemoteTo(shorts, rounded), shorts, out + i);
  }
  for (; i < values.size(); ++i) out[i] = static_cast<int16_t>(std::nearbyint(values[i] * scale));
}

}  // namespace
}  // namespace nomp::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nomp::detail {

HWY_EXPORT(sum_rows);
HWY_EXPORT(start_loading);
HWY_EXPORT(find_above);
HWY_EXPORT(to_fixed_point);

int16_t sum_rows(std::span<const WeightedRow> rows, size_t size, bool absolute, int16_t* scores, int16_t* peaks) {
  return HWY_DYNAMIC_DISPATCH(sum_rows)(rows, size, absolute, scores, peaks);
}

void start_loading(const int16_t* row, size_t size) { HWY_DYNAMIC_DISPATCH(start_loading)(row, size); }

void find_above(const int16_t* scores, const int16_t* peaks, size_t size, bool absolute, int16_t level,
                std::vector<uint32_t>& found) {
  HWY_DYNAMIC_DISPATCH(find_above)(scores, peaks, size, absolute, level, found);
}

void to_fixed_point(std::span<const float> values, float scale, int16_t* out) {
  HWY_DYNAMIC_DISPATCH(to_fixed_point)(values, scale, out);
}

}  // namespace nomp::detail
#endif

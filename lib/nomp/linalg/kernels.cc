#include "nomp/linalg/kernels.h"

#include <algorithm>
#include <array>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nomp/linalg/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "nomp/linalg/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nomp::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kDotStep>;
constexpr Floats kFloats;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

template <size_t kRows>
HWY_INLINE void dot_some(const float* vector, const float* const* rows, size_t size, float* out) {
  std::array<hn::Vec<Floats>, kRows> even;
  std::array<hn::Vec<Floats>, kRows> odd;
  for (size_t r = 0; r < kRows; ++r) even[r] = odd[r] = hn::Zero(kFloats);
  size_t i = 0;
  for (; i + (2 * kLanes) <= size; i += 2 * kLanes) {
    const auto first = hn::Load(kFloats, vector + i);
    const auto second = hn::Load(kFloats, vector + i + kLanes);
    for (size_t r = 0; r < kRows; ++r) {
      even[r] = hn::MulAdd(first, hn::Load(kFloats, rows[r] + i), even[r]);
      odd[r] = hn::MulAdd(second, hn::Load(kFloats, rows[r] + i + kLanes), odd[r]);
    }
  }
  for (size_t r = 0; r < kRows; ++r) {
    if (i < size) even[r] = hn::MulAdd(hn::Load(kFloats, vector + i), hn::Load(kFloats, rows[r] + i), even[r]);
    out[r] = sum_by_halves(kFloats, hn::Add(even[r], odd[r]));
  }
}

void dot_products(const float* vector, std::span<const float* const> rows, size_t size, float* out) {
  size_t r = 0;
  for (; r + 4 <= rows.size(); r += 4) dot_some<4>(vector, &rows[r], size, out + r);
  if (r + 2 <= rows.size()) {
    dot_some<2>(vector, &rows[r], size, out + r);
    r += 2;
  }
  if (r < rows.size()) dot_some<1>(vector, &rows[r], size, out + r);
}

size_t dot_roundings(size_t size) { return (size / (2 * kLanes)) + 6; }

template <class Tag>
HWY_INLINE void pool_lanes(Tag tag, const float* values, float factor, float* maxima, float* sums) {
  const auto positive = hn::Max(hn::Mul(hn::LoadU(tag, values), hn::Set(tag, factor)), hn::Zero(tag));
  hn::StoreU(hn::Max(hn::LoadU(tag, maxima), positive), tag, maxima);
  hn::StoreU(hn::Add(hn::LoadU(tag, sums), positive), tag, sums);
}

void pool_positive(std::span<const float> values, float factor, float* maxima, float* sums) {
  size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) pool_lanes(kFloats, &values[i], factor, maxima + i, sums + i);
  for (; i < values.size(); ++i) pool_lanes(hn::CappedTag<float, 1>(), &values[i], factor, maxima + i, sums + i);
}

/// The passes of `ranked_value` combine four vectors before the running one, whose latency would bound them otherwise.
constexpr size_t kFour = 4 * kLanes;

template <class Load, class Combine>
HWY_INLINE auto combine_four(size_t first, const Load& load, const Combine& combine) {
  return combine(combine(load(first), load(first + kLanes)),
                 combine(load(first + (2 * kLanes)), load(first + (3 * kLanes))));
}

size_t count_above(std::span<const float> values, float level) {
  const hn::RebindToSigned<Floats> ints;
  const auto above = [&](size_t at) HWY_ATTR {
    const auto mask = hn::Gt(hn::LoadU(kFloats, &values[at]), hn::Set(kFloats, level));
    return hn::BitCast(ints, hn::VecFromMask(kFloats, mask));
  };
  const auto add = [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); };
  auto minus_counts = hn::Zero(ints);
  size_t i = 0;
  for (; i + kFour <= values.size(); i += kFour) minus_counts = add(minus_counts, combine_four(i, above, add));
  auto count = static_cast<size_t>(-hn::GetLane(hn::SumOfLanes(ints, minus_counts)));
  for (; i < values.size(); ++i) count += values[i] > level ? 1 : 0;
  return count;
}

std::pair<float, float> extremes(std::span<const float> values) {
  const auto load = [&](size_t at) HWY_ATTR { return hn::LoadU(kFloats, &values[at]); };
  const auto least = [](auto a, auto b) HWY_ATTR { return hn::Min(a, b); };
  const auto most = [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); };
  auto lows = hn::Set(kFloats, values[0]);
  auto highs = lows;
  size_t i = 0;
  for (; i + kFour <= values.size(); i += kFour) {
    lows = least(lows, combine_four(i, load, least));
    highs = most(highs, combine_four(i, load, most));
  }
  float low = hn::GetLane(hn::MinOfLanes(kFloats, lows));
  float high = hn::GetLane(hn::MaxOfLanes(kFloats, highs));
  for (; i < values.size(); ++i) {
    low = std::min(low, values[i]);
    high = std::max(high, values[i]);
  }
  return {low, high};
}

void collect_between(std::span<const float> values, float low, float high, std::vector<float>& out) {
  const auto collect = [&](std::span<const float> some) {
    for (const float value : some) {
      if (value > low && value <= high) out.push_back(value);
    }
  };
  size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const auto lanes = hn::LoadU(kFloats, &values[i]);
    const auto inside = hn::And(hn::Gt(lanes, hn::Set(kFloats, low)), hn::Le(lanes, hn::Set(kFloats, high)));
    if (!hn::AllFalse(kFloats, inside)) collect(values.subspan(i, kLanes));
  }
  collect(values.subspan(i));
}

// Counting is so much cheaper than partitioning that it pays to bisect on the value until only a few are left.
float ranked_value(std::span<const float> values, size_t rank, std::vector<float>& scratch) {
  constexpr size_t kFewEnough = 6;
  constexpr int kMostHalvings = 24;
  auto [low, high] = extremes(values);
  size_t above_low = count_above(values, low);
  if (above_low <= rank) return low;
  size_t above_high = 0;
  for (int i = 0; i < kMostHalvings && above_low - above_high > kFewEnough; ++i) {
    const float middle = (low / 2) + (high / 2);
    if (const size_t count = count_above(values, middle); count > rank) {
      low = middle;
      above_low = count;
    } else {
      high = middle;
      above_high = count;
    }
  }
  scratch.clear();
  collect_between(values, low, high, scratch);
  const auto wanted = scratch.begin() + static_cast<ptrdiff_t>(rank - above_high);
  std::nth_element(scratch.begin(), wanted, scratch.end(), std::greater());
  return *wanted;
}

}  // namespace
}  // namespace nomp::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nomp::detail {

HWY_EXPORT(dot_products);
HWY_EXPORT(dot_roundings);
HWY_EXPORT(pool_positive);
HWY_EXPORT(ranked_value);

void dot_products(const float* vector, std::span<const float* const> rows, size_t padded_size, float* out) {
  HWY_DYNAMIC_DISPATCH(dot_products)(vector, rows, padded_size, out);
}

size_t dot_roundings(size_t padded_size) { return HWY_DYNAMIC_DISPATCH(dot_roundings)(padded_size); }

void pool_positive(std::span<const float> values, float factor, float* maxima, float* sums) {
  HWY_DYNAMIC_DISPATCH(pool_positive)(values, factor, maxima, sums);
}

float ranked_value(std::span<const float> values, size_t rank, std::vector<float>& scratch) {
  return HWY_DYNAMIC_DISPATCH(ranked_value)(values, rank, scratch);
}

}  // namespace nomp::detail
#endif

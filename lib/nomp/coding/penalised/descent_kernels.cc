#include "nomp/coding/penalised/descent_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nomp/coding/penalised/descent_kernels.cc"
#include <hwy/foreach_target.h>

#include "nomp/linalg/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nomp::detail::HWY_NAMESPACE {
namespace {

constexpr Tag<float> kFloats;
constexpr size_t kStep = kLanes<float>;

HWY_INLINE Vector<float> load(const float* values) { return hn::LoadU(kFloats, values); }
HWY_INLINE void store(Vector<float> lanes, float* values) { hn::StoreU(lanes, kFloats, values); }
HWY_INLINE float total(Vector<float> lanes) { return hn::GetLane(hn::SumOfLanes(kFloats, lanes)); }

HWY_INLINE Vector<float> stretched_square(const float* code, float stretch) {
  const auto stretched = hn::Mul(load(code), broadcast(stretch));
  return hn::Mul(stretched, stretched);
}

template <bool kLog>
void weigh_each(ScaledPenalty penalty, DescentRows rows) {
  const auto floor = broadcast(penalty.floor);
  for (size_t i = 0; i < rows.size; i += kStep) {
    const auto square = stretched_square(rows.code + i, penalty.stretch);
    const auto inverse = hn::Div(broadcast(1.0F), hn::Add(square, floor));
    const auto weight = hn::Mul(broadcast(penalty.gain), kLog ? inverse : hn::Sqrt(inverse));
    const auto share = hn::Mul(kLog ? hn::Max(hn::Sub(floor, square), hn::Zero(kFloats)) : floor, inverse);
    store(weight, rows.weights + i);
    store(hn::Mul(weight, share), rows.curvatures + i);
  }
}

/// Replaces each value of a wrapping grid by the sum of the 3 × 3 around it.
void sum_neighbours(float* HWY_RESTRICT values, size_t side, float* HWY_RESTRICT columns) {
  const size_t size = side * side;
  const size_t last = size - side;
  for (size_t i = 0; i < side; ++i) {
    columns[i] = values[last + i] + values[i] + values[side + i];
    columns[last + i] = values[last - side + i] + values[last + i] + values[i];
  }
  for (size_t i = side; i < last; ++i) columns[i] = values[i - side] + values[i] + values[i + side];
  for (size_t i = 1; i + 1 < size; ++i) values[i] = columns[i - 1] + columns[i] + columns[i + 1];
  for (size_t left = 0; left < size; left += side) {
    const size_t right = left + side - 1;
    values[left] = columns[right] + columns[left] + columns[left + 1];
    values[right] = columns[right - 1] + columns[right] + columns[left];
  }
}

// An atom is a small part of each of its groups, so the weight serves as its curvature too.
void weigh_groups(ScaledPenalty penalty, DescentRows rows) {
  for (size_t i = 0; i < rows.size; i += kStep)
    store(stretched_square(rows.code + i, penalty.stretch), rows.weights + i);
  sum_neighbours(rows.weights, penalty.side, rows.curvatures);
  for (size_t i = 0; i < rows.size; i += kStep) {
    const auto root = hn::Sqrt(hn::Add(load(rows.weights + i), broadcast(penalty.floor)));
    store(hn::Div(broadcast(penalty.gain), root), rows.weights + i);
  }
  sum_neighbours(rows.weights, penalty.side, rows.curvatures);
  std::copy_n(rows.weights, rows.size, rows.curvatures);
}

GradientSums update_gradient(ScaledPenalty penalty, const float* correlations, const float* diagonal,
                             DescentRows rows) {
  if (penalty.shape == PenaltyShape::kGrid) {
    weigh_groups(penalty, rows);
  } else {
    (penalty.shape == PenaltyShape::kLog ? weigh_each<true> : weigh_each<false>)(penalty, rows);
  }
  auto squared = hn::Zero(kFloats);
  auto with_scaled = squared;
  auto scaled_with_old = squared;
  auto with_direction = squared;
  for (size_t i = 0; i < rows.size; i += kStep) {
    const auto pull = load(correlations + i);
    const auto gradient = hn::MulSub(load(rows.weights + i), load(rows.code + i), hn::Add(pull, pull));
    const auto scaled = hn::Div(gradient, hn::Add(load(diagonal + i), load(rows.curvatures + i)));
    squared = hn::MulAdd(gradient, gradient, squared);
    with_scaled = hn::MulAdd(gradient, scaled, with_scaled);
    scaled_with_old = hn::MulAdd(scaled, load(rows.gradient + i), scaled_with_old);
    with_direction = hn::MulAdd(gradient, load(rows.direction + i), with_direction);
    store(gradient, rows.gradient + i);
    store(scaled, rows.scaled_gradient + i);
  }
  return {total(squared), total(with_scaled), total(scaled_with_old), total(with_direction)};
}

Curvatures update_direction(float memory, DescentRows rows, float* copy) {
  auto likely = hn::Zero(kFloats);
  auto most = likely;
  for (size_t i = 0; i < rows.size; i += kStep) {
    const auto direction = hn::MulSub(broadcast(memory), load(rows.direction + i), load(rows.scaled_gradient + i));
    likely = hn::MulAdd(hn::Mul(load(rows.curvatures + i), direction), direction, likely);
    most = hn::MulAdd(hn::Mul(load(rows.weights + i), direction), direction, most);
    store(direction, rows.direction + i);
    store(direction, copy + i);
  }
  return {total(likely), total(most)};
}

void add_step(const float* values, size_t size, float step, float* sum) {
  size_t i = 0;
  for (; i + kStep <= size; i += kStep) store(hn::MulAdd(broadcast(step), load(values + i), load(sum + i)), sum + i);
  for (; i < size; ++i) sum[i] += step * values[i];
}

}  // namespace
}  // namespace nomp::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nomp::detail {

HWY_EXPORT(update_gradient);
HWY_EXPORT(update_direction);
HWY_EXPORT(add_step);

GradientSums update_gradient(const ScaledPenalty& penalty, const float* correlations, const float* diagonal,
                             const DescentRows& rows) {
  return HWY_DYNAMIC_DISPATCH(update_gradient)(penalty, correlations, diagonal, rows);
}

Curvatures update_direction(float memory, const DescentRows& rows, float* copy) {
  return HWY_DYNAMIC_DISPATCH(update_direction)(memory, rows, copy);
}

void add_step(const float* values, size_t size, float step, float* sum) {
  HWY_DYNAMIC_DISPATCH(add_step)(values, size, step, sum);
}

}  // namespace nomp::detail
#endif

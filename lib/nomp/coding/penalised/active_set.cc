#include "nomp/coding/penalised/active_set.h"

#include <algorithm>
#include <cmath>

#include "nomp/linalg/double_kernels.h"

namespace nomp::detail {
namespace {

/// Float inner products cannot resolve a curvature below this. Taking it as this much keeps the inverse positive
/// definite when an atom depends on the members, and only shortens a step.
constexpr double kLeastCurvature = 1e-6;
/// A curvature below this may really be far smaller.
constexpr double kDoubtfulCurvature = 1e-5;
constexpr size_t kCacheLine = 64 / sizeof(float);

}  // namespace

void ActiveSet::clear() { members_.clear(); }

void ActiveSet::make_room(size_t size) {
  if (size <= stride_) return;
  // An odd number of cache lines, so that a column does not crowd a few sets of the cache.
  const size_t stride = round_up(size + (size / 4), 2 * kDoubleStep) + kDoubleStep;
  Buffer<double> inverse(stride * stride);
  for (size_t i = 0; i < members_.size(); ++i)
    std::copy_n(&inverse_[i * stride_], members_.size(), &inverse[i * stride]);
  inverse_ = std::move(inverse);
  stride_ = stride;
  links_.make_room(stride * kMostCandidates);
  for (auto* vector : {&values_, &target_, &direction_}) vector->resize(stride);
}

void ActiveSet::link(const SignedAtom& atom, double* links) const {
  for (size_t c = 0; c < candidates_.size(); ++c)
    links[c] = atom.sign * candidates_[c].sign * atom.products[candidates_[c].column];
}

void ActiveSet::improve(std::span<const SignedAtom> candidates, size_t row_size, double negligible) {
  candidates_ = candidates;
  make_room(members_.size() + candidates.size() + 1);
  for (size_t c = 0; c < candidates.size(); ++c) excesses_[c] = candidates[c].excess;
  for (size_t i = 0; i < members_.size(); ++i) link(members_[i], &links_[i * kMostCandidates]);
  settle_members();
  while (true) {
    double largest = negligible;
    size_t best = candidates.size();
    for (size_t c = 0; c < candidates.size(); ++c) {
      best = excesses_[c] > largest ? c : best;
      largest = std::max(largest, excesses_[c]);
    }
    if (best == candidates.size()) return;
    // The row is not in the cache. Much of it is read now, and all of it is summed in the caller's next scan.
    for (size_t i = 0; i < row_size; i += kCacheLine) __builtin_prefetch(candidates[best].products + i, 0, 2);
    admit(best);
  }
}

void ActiveSet::settle_members() {
  for (size_t i = 0; i < members_.size(); ++i) target_[i] = -members_[i].excess;
  while (true) {
    const size_t size = members_.size();
    combine_rows(inverse_.data(), stride_, {target_.data(), size}, size, direction_.data());
    double step = 1;
    const size_t blocking = advance(step);
    if (blocking == size) return;
    for (size_t i = 0; i < size; ++i) target_[i] *= 1 - step;
    remove(blocking);
  }
}

double ActiveSet::longest_step(std::span<const SignedAtom> candidates) {
  const size_t size = members_.size();
  make_room(size + 1);
  for (size_t i = 0; i < size; ++i) target_[i] = members_[i].excess;
  combine_rows(inverse_.data(), stride_, {target_.data(), size}, size, direction_.data());
  double longest = 0;
  for (size_t i = 0; i < size; ++i) {
    if (inverse_[(i * stride_) + i] > 1 / kDoubtfulCurvature) return HUGE_VAL;
    longest = std::max(longest, std::abs(direction_[i]));
  }
  for (const SignedAtom& candidate : candidates) {
    set_target(candidate);
    const double curvature = curvature_of_target();
    if (curvature < kDoubtfulCurvature) return HUGE_VAL;
    double excess = candidate.excess;
    for (size_t i = 0; i < size; ++i) excess -= direction_[i] * members_[i].excess;
    longest = std::max(longest, excess / curvature);
  }
  return longest;
}

void ActiveSet::set_target(const SignedAtom& atom) {
  for (size_t i = 0; i < members_.size(); ++i)
    target_[i] = atom.sign * members_[i].sign * atom.products[members_[i].column];
}

double ActiveSet::curvature_of_target() {
  const size_t size = members_.size();
  combine_rows(inverse_.data(), stride_, {target_.data(), size}, size, direction_.data());
  double in_span = 0;
  double squared_length = 1;
  for (size_t i = 0; i < size; ++i) {
    in_span += target_[i] * direction_[i];
    squared_length += direction_[i] * direction_[i];
  }
  return std::max(1 - in_span, kLeastCurvature * squared_length);
}

// The newcomer grows while the members give way so as to stay optimal. Those that reach zero on the way leave, which
// is also how an atom in the members' span takes the place of one of them.
void ActiveSet::admit(size_t candidate) {
  const SignedAtom& atom = candidates_[candidate];
  set_target(atom);
  std::array<double, kMostCandidates> links;
  link(atom, links.data());
  double excess = excesses_[candidate];
  excesses_[candidate] = -HUGE_VAL;
  double value = 0;
  double curvature = 0;
  while (true) {
    const size_t size = members_.size();
    curvature = curvature_of_target();
    double step = excess / curvature;
    const size_t blocking = advance(step);
    for (size_t c = 0; c < candidates_.size(); ++c) excesses_[c] -= step * links[c];
    value += step;
    if (blocking == size) break;
    excess = std::max(excess - (step * curvature), 0.0);
    remove(blocking);
  }

  const size_t last = members_.size();
  const double scale = 1 / curvature;
  std::fill_n(&direction_[last], round_up(last, kDoubleStep) - last, 0.0);
  add_outer_product(inverse_.data(), stride_, last, direction_.data(), scale);
  for (size_t i = 0; i < last; ++i)
    inverse_[(i * stride_) + last] = inverse_[(last * stride_) + i] = -scale * direction_[i];
  inverse_[(last * stride_) + last] = scale;
  std::copy_n(links.begin(), candidates_.size(), &links_[last * kMostCandidates]);
  values_[last] = value;
  members_.push_back(atom);
}

size_t ActiveSet::advance(double& step) {
  const size_t size = members_.size();
  size_t blocking = size;
  double reach = step;
  for (size_t i = 0; i < size; ++i) {
    if (values_[i] >= reach * direction_[i]) continue;
    reach = values_[i] / direction_[i];
    blocking = i;
  }
  for (size_t i = 0; i < size; ++i) values_[i] = std::max(values_[i] - (reach * direction_[i]), 0.0);
  combine_rows(links_.data(), kMostCandidates, {direction_.data(), size}, candidates_.size(), change_.data());
  for (size_t c = 0; c < candidates_.size(); ++c) excesses_[c] += reach * change_[c];
  step = reach;
  return blocking;
}

void ActiveSet::remove(size_t member) {
  const size_t size = members_.size();
  const size_t last = size - 1;
  std::copy_n(&inverse_[member * stride_], size, direction_.begin());
  std::fill_n(&direction_[size], round_up(size, kDoubleStep) - size, 0.0);
  add_outer_product(inverse_.data(), stride_, size, direction_.data(), -1 / direction_[member]);
  if (member != last) {
    std::copy_n(&inverse_[last * stride_], size, &inverse_[member * stride_]);
    for (size_t i = 0; i < last; ++i) inverse_[(i * stride_) + member] = inverse_[(i * stride_) + last];
    std::copy_n(&links_[last * kMostCandidates], candidates_.size(), &links_[member * kMostCandidates]);
    members_[member] = members_[last];
    values_[member] = values_[last];
    target_[member] = target_[last];
  }
  members_.pop_back();
}

}  // namespace nomp::detail

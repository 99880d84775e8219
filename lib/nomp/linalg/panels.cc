#include "nomp/linalg/panels.h"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nomp/linalg/panels.cc"
#include <hwy/foreach_target.h>

#include "nomp/linalg/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nomp::detail::HWY_NAMESPACE {
namespace {

/// A lane sums for one atom alone, so the width of a vector changes no bit of a result.
constexpr size_t kVectors = std::min<size_t>(4, Panels<float>::kWidth / kLanes<float>);
constexpr size_t kRowsInCache = 216;

/// Eight independent sums (four with AVX-512) keep the multipliers busy, and the fewer loads they take the better.
/// Dense signals go through a panel in pairs, which share its rows. One with zeros to skip has rows of its own, so it
/// goes through two panels, which share its weights.
template <bool kSkipZeros>
constexpr size_t kSignals = kSkipZeros ? 1 : 2;
template <bool kSkipZeros>
constexpr size_t kPanels = 2 / kSignals<kSkipZeros>;

/// The batch in the order of use: by slice of dimensions, then by signal or interleaved pair.
template <class T>
struct Terms {
  std::vector<Weight<T>> weights;
  std::vector<uint32_t> offsets;
  std::vector<size_t> starts;
};

template <class T, bool kSkipZeros>
void list_terms(const T* signals, size_t count, size_t dimension, size_t depth, Terms<T>& terms) {
  terms.weights.resize(round_up(count, 2) * dimension);
  if constexpr (kSkipZeros) terms.offsets.resize(count * dimension);
  terms.starts.assign(1, 0);
  size_t listed = 0;
  for (size_t done = 0; done < dimension; done += depth) {
    for (size_t s = 0; s < count; s += kSignals<kSkipZeros>) {
      const T* signal = signals + (s * dimension) + done;
      const T* partner = s + 1 < count ? signal + dimension : signal;
      for (size_t i = 0; i < std::min(depth, dimension - done); ++i) {
        terms.weights[listed] = to_weight(signal[i]);
        if constexpr (kSkipZeros) {
          terms.offsets[listed] = static_cast<uint32_t>(i * Panels<T>::kWidth);
          listed += signal[i] != 0 ? 1 : 0;
        } else {
          terms.weights[listed + 1] = to_weight(partner[i]);
          listed += 2;
        }
      }
      terms.starts.push_back(listed);
    }
  }
}

template <class T, bool kSkipZeros>
HWY_INLINE void add_terms(const T* first_panel, const T* second_panel, const Weight<T>* weights,
                          const uint32_t* offsets, size_t count, bool resumes, T* first_out, T* second_out) {
  const Tag<T> tag;
  for (size_t column = 0; column < Panels<T>::kWidth; column += kVectors * kLanes<T>) {
    std::array<Vector<T>, kVectors> first;
    std::array<Vector<T>, kVectors> second;
    for (size_t v = 0; v < kVectors; ++v) {
      first[v] = resumes ? hn::LoadU(tag, first_out + column + (v * kLanes<T>)) : hn::Zero(tag);
      second[v] = resumes ? hn::LoadU(tag, second_out + column + (v * kLanes<T>)) : hn::Zero(tag);
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i) {
      const size_t row = column + (kSkipZeros ? offsets[i] : i * Panels<T>::kWidth);
      const T* first_row = first_panel + row;
      const T* second_row = kSkipZeros ? second_panel + row : first_row;
      const auto first_weight = broadcast(weights[kSignals<kSkipZeros> * i]);
      const auto second_weight = kSkipZeros ? first_weight : broadcast(weights[(2 * i) + 1]);
      for (size_t v = 0; v < kVectors; ++v) {
        first[v] = multiply_add(first_weight, hn::Load(tag, first_row + (v * kLanes<T>)), first[v]);
        second[v] = multiply_add(second_weight, hn::Load(tag, second_row + (v * kLanes<T>)), second[v]);
      }
    }
    for (size_t v = 0; v < kVectors; ++v) {
      hn::StoreU(first[v], tag, first_out + column + (v * kLanes<T>));
      hn::StoreU(second[v], tag, second_out + column + (v * kLanes<T>));
    }
  }
}

/// The same dimensions of two panels.
template <class T>
struct Slice {
  const T* first;
  const T* second;
};

// Inlined, GCC reads the loop's pointers from the stack, and it is loads that bound the speed.
template <class T, bool kSkipZeros>
HWY_NOINLINE void add_slice(Slice<T> slice, Slice<T> next, size_t share, const Terms<T>& terms, size_t list,
                            size_t count, T* out, size_t stride) {
  const Weight<T>* weights = terms.weights.data();
  const uint32_t* offsets = terms.offsets.data();
  const size_t* starts = terms.starts.data() + list;
  for (size_t s = 0, ahead = 0; s < count; s += kSignals<kSkipZeros>, ++starts, out += kSignals<kSkipZeros> * stride) {
    // The next slice comes from memory while the signals go through this one.
    for (const size_t end = ahead + share; ahead < end; ahead += Panels<T>::kWidth / 2) {
      __builtin_prefetch(next.first + ahead, 0, 2);
      if constexpr (kSkipZeros) __builtin_prefetch(next.second + ahead, 0, 2);
    }
    const size_t to_partner = s + 1 < count ? stride : 0;
    add_terms<T, kSkipZeros>(slice.first, slice.second, weights + starts[0], kSkipZeros ? offsets + starts[0] : nullptr,
                             (starts[1] - starts[0]) / kSignals<kSkipZeros>, list > 0, out,
                             out + (kSkipZeros ? Panels<T>::kWidth : to_partner));
  }
}

template <class T, bool kSkipZeros>
void multiply_all(const T* panels, size_t atoms, size_t dimension, const T* signals, size_t count, T* out,
                  size_t stride) {
  constexpr size_t kWidth = Panels<T>::kWidth;
  constexpr size_t kColumns = kPanels<kSkipZeros> * kWidth;
  // Deep panels are taken in slices that stay in the L1 cache, and the sums go on from one to the next.
  const size_t depth = divide_up(dimension, divide_up(dimension, kRowsInCache / kPanels<kSkipZeros>));
  thread_local Terms<T> terms;
  thread_local std::vector<T> edge;
  list_terms<T, kSkipZeros>(signals, count, dimension, depth, terms);
  const size_t lists = divide_up(count, kSignals<kSkipZeros>);
  const auto slice_at = [&](size_t atom, size_t done) -> Slice<T> {
    const T* first = panels + (atom * dimension) + (done * kWidth);
    return {first, atom + kWidth < atoms ? first + (kWidth * dimension) : first};
  };
  for (size_t atom = 0; atom < atoms; atom += kColumns) {
    const bool whole = atom + kColumns <= atoms;
    if (!whole) edge.resize(count * kColumns);
    const size_t next_atom = atom + kColumns < atoms ? atom + kColumns : atom;
    for (size_t done = 0, list = 0; done < dimension; done += depth, list += lists) {
      const Slice<T> next = done + depth < dimension ? slice_at(atom, done + depth) : slice_at(next_atom, 0);
      add_slice<T, kSkipZeros>(slice_at(atom, done), next, count > 16 ? divide_up(depth, lists) * kWidth : 0, terms,
                               list, count, whole ? out + atom : edge.data(), whole ? stride : kColumns);
    }
    for (size_t s = 0; !whole && s < count; ++s)
      std::copy_n(&edge[s * kColumns], atoms - atom, out + (s * stride) + atom);
  }
}

// Both ways add the same nonzero terms in the same order, so the choice changes no bit.
template <class T>
void multiply(const T* panels, size_t atoms, size_t dimension, const T* signals, size_t count, T* out, size_t stride) {
  if (count == 0 || dimension == 0) return;
  const auto zeros = static_cast<size_t>(std::count(signals, signals + (count * dimension), T{0}));
  const auto kernel = 3 * zeros > count * dimension ? multiply_all<T, true> : multiply_all<T, false>;
  kernel(panels, atoms, dimension, signals, count, out, stride);
}

constexpr auto& multiply_floats = multiply<float>;
constexpr auto& multiply_fixed = multiply<int16_t>;

}  // namespace
}  // namespace nomp::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nomp::detail {

HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_fixed);

template <class T>
Panels<T>::Panels(const T* atoms, size_t count, size_t dimension)
    : count_(count), dimension_(dimension), values_(round_up(count, kWidth) * dimension) {
  for (size_t atom = 0; atom < count; ++atom) {
    T* column = values_.data() + (atom / kWidth * kWidth * dimension) + (atom % kWidth);
    for (size_t i = 0; i < dimension; ++i) column[i * kWidth] = atoms[(atom * dimension) + i];
  }
}

template <class T>
void Panels<T>::multiply(const T* signals, size_t signal_count, T* out, size_t out_stride) const {
  const size_t atoms = std::min(count_, out_stride);
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(multiply_floats)(values_.data(), atoms, dimension_, signals, signal_count, out, out_stride);
  } else {
    HWY_DYNAMIC_DISPATCH(multiply_fixed)(values_.data(), atoms, dimension_, signals, signal_count, out, out_stride);
  }
}

template class Panels<float>;
template class Panels<int16_t>;

}  // namespace nomp::detail
#endif

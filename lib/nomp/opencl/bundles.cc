#include "nomp/opencl/bundles.h"

#include <algorithm>
#include <bitset>
#include <numeric>

#include "nomp/base/parallel.h"
#include "nomp/linalg/sparse_product.h"
#include "nomp/opencl/rows.h"

namespace nomp::detail::opencl {
namespace {

constexpr size_t kBlock = SparseProduct::kBlockDimensions;
/// Atoms are compared within bands of so many, on a sample of their dimensions. K-means does this in every round.
constexpr size_t kBandAtoms = 2048;
constexpr size_t kSampledDimensions = 1024;
constexpr size_t kReadAhead = 32;

/// Puts next to each bundle's first atom those whose nonzeros differ least from its own.
void bundle_band(const SparseMatrix& atoms, size_t first, std::span<int32_t> members) {
  const size_t step = divide_up(atoms.cols, kSampledDimensions);
  std::vector<std::bitset<kSampledDimensions>> patterns(members.size());
  std::vector<std::pair<size_t, size_t>> by_distance(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    by_distance[i].second = i;
    for (const uint32_t dimension : atoms.row(first + i).indices) {
      if (dimension % step == 0) patterns[i].set(dimension / step);
    }
  }
  for (std::span rest(by_distance); rest.size() > kBundle; rest = rest.subspan(kBundle)) {
    const auto& leader = patterns[rest.front().second];
    for (auto& [distance, atom] : rest) distance = (patterns[atom] ^ leader).count();
    std::ranges::partial_sort(rest, rest.begin() + kBundle);
  }
  for (size_t i = 0; i < members.size(); ++i) members[i] = static_cast<int32_t>(first + by_distance[i].second);
}

/// Calls `visit` with each dimension in which any of these atoms has a nonzero, in order, and with their weights there.
template <class Visit>
void for_each_step(const SparseMatrix& atoms, std::span<const int32_t> members, const Visit& visit) {
  std::array<size_t, kBundle> next{};
  std::array<size_t, kBundle> end{};
  for (size_t i = 0; i < kBundle; ++i) {
    if (const auto atom = static_cast<size_t>(members[i]); atom < atoms.rows())
      std::tie(next[i], end[i]) = std::pair(atoms.starts[atom], atoms.starts[atom + 1]);
  }
  for (size_t first = 0; first < atoms.cols; first += kBlock) {
    std::array<std::array<float, kBundle>, kBlock> weights{};
    std::array<uint64_t, divide_up(kBlock, 64)> used{};
    for (size_t i = 0; i < kBundle; ++i) {
      for (size_t& at = next[i]; at < end[i] && atoms.indices[at] < first + kBlock; ++at) {
        const size_t place = atoms.indices[at] - first;
        weights[place][i] = atoms.values[at];
        used[place / 64] |= uint64_t{1} << (place % 64);
      }
    }
    for (size_t word = 0; word < used.size(); ++word) {
      for (uint64_t bits = used[word]; bits != 0; bits &= bits - 1) {
        const size_t place = (64 * word) + std::countr_zero(bits);
        visit(first + place, weights[place]);
      }
    }
  }
}

}  // namespace

size_t count_blocks(size_t dimension) { return divide_up(dimension, kBlock); }

Bundles::Bundles(const SparseMatrix& atoms) : members(atom_stride(atoms.rows())) {
  std::iota(members.begin(), members.end(), 0);
  parallel_blocks(atoms.rows(), kBandAtoms, [&](size_t first, size_t count) {
    bundle_band(atoms, first, std::span(members).subspan(first, count));
  });

  const size_t bundles = members.size() / kBundle;
  const size_t blocks = count_blocks(atoms.cols);
  // Calls `visit` with each step's run, its number in that run, its dimension and its weights.
  const auto for_all_steps = [&](const auto& visit) {
    parallel_for(bundles, 1, [&](size_t bundle) {
      size_t last = SIZE_MAX;
      size_t step = 0;
      for_each_step(atoms, std::span(members).subspan(bundle * kBundle), [&](size_t dimension, const auto& weights) {
        const size_t run = (bundle * blocks) + (dimension / kBlock);
        step = std::exchange(last, run) == run ? step + 1 : 0;
        visit(run, step, dimension, weights);
      });
    });
  };
  run_starts.resize((bundles * blocks) + 1);
  for_all_steps([&](size_t run, size_t step, size_t, const auto&) {
    run_starts[run + 1] = static_cast<int32_t>((step / kSteps) + 1);
  });
  std::partial_sum(run_starts.begin(), run_starts.end(), run_starts.begin());
  steps = Buffer<Steps>(run_starts.back() + kReadAhead);
  for_all_steps([&](size_t run, size_t step, size_t dimension, const auto& weights) {
    Steps& some = steps[run_starts[run] + (step / kSteps)];
    // Steps that are left over load the same signals again, which are in the cache.
    std::fill(some.dimensions.begin() + (step % kSteps), some.dimensions.end(), static_cast<int32_t>(dimension));
    some.weights[step % kSteps] = weights;
  });
}

}  // namespace nomp::detail::opencl

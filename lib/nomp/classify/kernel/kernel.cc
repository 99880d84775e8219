#include "nomp/classify/kernel/kernel.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "nomp/base/device.h"
#include "nomp/base/parallel.h"
#include "nomp/classify/kernel/trapezoid.h"
#include "nomp/linalg/panels.h"
#include "nomp/linalg/sliced_rows.h"
#include "nomp/linalg/vectors.h"

namespace nomp::detail {
namespace {

/// The value 1 is stored as this.
constexpr float kUnit = 32767;

/// Rows are compared with the centres a block at a time, so that laying the centres out costs little beside the
/// products.
struct Block {
  std::vector<size_t> numbers;
  /// The rows at unit length, cut into slices of kTile features.
  std::vector<std::vector<float>> slices;

  void add(size_t number, std::span<const float> row) {
    numbers.push_back(number);
    slices.resize(divide_up(row.size(), kTile));
    for (size_t first = 0; std::vector<float> & slice : slices) {
      const auto part = row.subspan(first, std::min(kTile, row.size() - first));
      slice.insert(slice.end(), part.begin(), part.end());
      first += kTile;
    }
  }
};

/// Returns the cosines of the block's rows with `count` centres.
Matrix cosines(const Block& block, const Centres& centres, size_t first, size_t count) {
  Matrix sums(block.numbers.size(), count);
  Matrix products(sums.rows(), count);
  Matrix part;
  for (size_t first_feature = 0; const std::vector<float>& slice : block.slices) {
    part.reshape(count, slice.size() / sums.rows());
    for (size_t i = 0; i < count; ++i) centres(first + i, first_feature, part.row(i));
    Panels<float>(part.values().data(), count, part.cols())
        .multiply(slice.data(), sums.rows(), products.values().data(), count);
    std::ranges::transform(sums.values(), products.values(), sums.values().begin(), std::plus());
    first_feature += kTile;
  }
  return sums;
}

/// Returns the cosines with all centres, in a matrix for each tile of them.
std::vector<Matrix> cosines(const Block& block, const Centres& centres) {
  std::vector<Matrix> tiles(divide_up(centres.size(), kTile));
  parallel_blocks(centres.size(), kTile,
                  [&](size_t first, size_t count) { tiles[first / kTile] = cosines(block, centres, first, count); });
  return tiles;
}

/// Returns the same bits from a device, in a single matrix.
std::vector<Matrix> cosines(const Block& block, const Device& device, const SlicedRows& centres, size_t count) {
  const size_t rows = block.numbers.size();
  const auto given = device.sliced_rows(rows, false);
  for (const std::vector<float>& slice : block.slices) {
    given->add_slice(0, slice.size() / rows, [&slice](size_t row, std::span<float> values) {
      std::copy_n(&slice[row * values.size()], values.size(), values.begin());
    });
  }
  std::vector<Matrix> tiles;
  tiles.push_back(given->multiply(rows, centres, count));
  return tiles;
}

}  // namespace

const Registered<KernelScorer> kKernelScorer("kernel", "", 1);

double Centres::bytes_to_compare(double centres, double features) { return 4 * 3.0 * kTile * (centres + features); }

Centres Centres::of(size_t count, size_t features, const RowSource& rows) {
  std::vector<int16_t> values(count * features);
  rows([&](size_t row, SparseRow given) {
    for (size_t i = 0; i < given.size(); ++i) {
      values[(row * features) + given.indices[i]] =
          static_cast<int16_t>(std::lrint(std::clamp(given.values[i], -1.0F, 1.0F) * kUnit));
    }
  });
  return {features, std::move(values)};
}

Centres Centres::read(PartReader& in, size_t features) {
  const size_t count = in.count("the number of centres", 1, in.bytes().rest().size());
  return {features, in.array<int16_t>("the centres", count, features)};
}

Centres::Centres(size_t features, std::vector<int16_t> values)
    : features_(features), values_(std::move(values)), inverse_lengths_(values_.size() / features) {
  parallel_for(size(), [&](size_t row) {
    int64_t square = 0;
    for (const int64_t value : std::span(values_).subspan(row * features_, features_)) square += value * value;
    if (square > 0) inverse_lengths_[row] = static_cast<float>(1 / std::sqrt(static_cast<double>(square)));
  });
}

void Centres::keep_first(size_t count) {
  values_.resize(count * features_);
  inverse_lengths_.resize(count);
}

void Centres::compare(size_t count, const RowSource& rows, const CosineVisitor& visit) const {
  // Taking the centres to a device costs as much as scoring some tens of rows without it.
  constexpr size_t kLeastDeviceRows = 64;
  const Device* device = count >= kLeastDeviceRows ? current_device() : nullptr;
  const auto sliced = device != nullptr ? device->sliced_rows(size(), count > kTile) : nullptr;
  if (sliced) sliced->add_slices(features_, kTile, std::cref(*this));
  const auto finish = [&](const Block& block) {
    const std::vector<Matrix> tiles = sliced ? cosines(block, *device, *sliced, size()) : cosines(block, *this);
    parallel_for(block.numbers.size(), [&](size_t row) {
      std::vector<float> joined;
      joined.reserve(size());
      for (const Matrix& tile : tiles) joined.insert(joined.end(), tile.row(row).begin(), tile.row(row).end());
      visit(block.numbers[row], joined);
    });
  };
  std::mutex mutex;
  Block waiting;
  rows([&](size_t number, SparseRow row) {
    std::vector<float> unit(features_);
    for (size_t i = 0; i < row.size(); ++i) unit[row.indices[i]] = row.values[i];
    normalize(unit);
    std::unique_lock lock(mutex);
    waiting.add(number, unit);
    if (waiting.numbers.size() < kTile) return;
    const Block full = std::exchange(waiting, {});
    // A thread that waits for the block's loops may be handed another row meanwhile.
    lock.unlock();
    finish(full);
  });
  if (!waiting.numbers.empty()) finish(waiting);
}

Matrix KernelScorer::score(size_t count, const RowSource& rows) const {
  Matrix scores(count, weights.cols());
  centres.compare(count, rows, [&](size_t row, std::span<const float> cosines) {
    std::vector<double> sums(weights.cols());
    for (size_t centre = 0; centre < cosines.size(); ++centre) {
      const double value = kernel_of(cosines[centre], gamma);
      for (size_t label = 0; label < sums.size(); ++label) sums[label] += value * weights(centre, label);
    }
    for (size_t label = 0; label < sums.size(); ++label) scores(row, label) = static_cast<float>(sums[label]);
  });
  return scores;
}

void KernelScorer::write(PartWriter& out) const {
  centres.write(out.number(gamma));
  out.array(weights.values());
}

void KernelScorer::read(PartReader& in, size_t features, size_t classes) {
  gamma = in.number("the kernel's γ", 0, 1e6);
  centres = Centres::read(in, features);
  weights = in.matrix("the weights", centres.size(), classes);
}

}  // namespace nomp::detail

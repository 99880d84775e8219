#include "nomp/dictionary/provable/support_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nomp/base/buffer.h"
#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/coding/dictionary.h"
#include "nomp/coding/pursuit/least_squares.h"

namespace nomp::detail {
namespace {

/// Appends the code of a signal of length `norm`, and returns its ‖x − Dz‖².
double fit_one(std::vector<uint32_t> support, std::span<const float> correlations, const Matrix& gram, double norm,
               SparseMatrix& codes) {
  std::ranges::sort(support);
  LeastSquares fit;
  std::vector<uint32_t> used;
  std::vector<float> values;
  for (const uint32_t atom : support) {
    values.clear();
    for (const uint32_t earlier : used) values.push_back(gram(atom, earlier));
    if (fit.add(values, correlations[atom])) used.push_back(atom);
  }
  values.clear();
  for (const double value : fit.solution()) values.push_back(static_cast<float>(value * norm));
  codes.append(SparseRow{used, values});
  return fit.squared_residual() * norm * norm;
}

}  // namespace

SupportFit fit_supports(const Vectors& signals, const Vectors& atoms, const SupportRule& rule) {
  const Dictionary dictionary(atoms);
  Matrix gram;
  dictionary.correlate(atoms.dense(), gram);
  std::vector<SparseMatrix> parts(divide_up(signals.rows(), Batch::kSize), {.cols = atoms.rows()});
  std::vector<double> residuals(parts.size());
  parallel_blocks(signals.rows(), Batch::kSize, [&](size_t first, size_t count) {
    Batch batch(dictionary);
    Matrix& block = batch.refill();
    unpack(signals, first, count, block);
    std::vector<double> norms(count);
    for (size_t i = 0; i < count; ++i) norms[i] = normalize(block.row(i));
    const size_t part = first / Batch::kSize;
    for (size_t i = 0; i < count; ++i) {
      const auto correlations = batch.correlations().row(i);
      residuals[part] += fit_one(rule(correlations, gram), correlations, gram, norms[i], parts[part]);
    }
  });
  return {concatenate(std::move(parts), atoms.rows()),
          std::accumulate(residuals.begin(), residuals.end(), 0.0) / static_cast<double>(signals.rows())};
}

std::vector<uint32_t> largest_entries(std::span<const float> values, size_t count) {
  std::vector<uint32_t> places;
  for (uint32_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) places.push_back(i);
  }
  count = std::min(count, places.size());
  std::ranges::partial_sort(places, places.begin() + static_cast<ptrdiff_t>(count), {},
                            [&](uint32_t i) { return std::pair(-std::abs(values[i]), i); });
  places.resize(count);
  return places;
}

void SupportLearner::fields(Fields& visit) {
  Learner::fields(visit);
  if (visit.reads() && atoms > 0) sparsity = std::min(sparsity, atoms);
  visit.under(code_prefix, [&] { sparsity_field(visit, sparsity); });
}

void SupportLearner::require_size(size_t /*dimension*/) const {
  constexpr size_t kMostAtoms = 4096;
  if (atoms > kMostAtoms) refuse("{} atoms are wanted, but this learner takes at most {}", atoms, kMostAtoms);
}

}  // namespace nomp::detail

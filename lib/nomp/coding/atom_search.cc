#include "nomp/coding/atom_search.h"

#include <algorithm>
#include <cmath>

#include "nomp/base/kernels.h"

namespace nomp::detail {
namespace {

/// A correlation below this, for each unit of signal and coefficients that went into it, is rounding noise.
constexpr double kNoise = 1e-6;

int16_t round_to_short(double value) { return static_cast<int16_t>(value + std::copysign(0.5, value)); }

}  // namespace

void AtomSearch::start_batch(const UnitAtoms& atoms, Batch& batch, size_t most_atoms, bool absolute) {
  atoms_ = &atoms;
  batch_ = &batch;
  most_atoms_ = most_atoms;
  absolute_ = absolute;
  const Matrix& signals = batch.signals();
  const size_t size = atoms.padded_size();
  batch_rows_.make_room(signals.rows() * size);
  if (!atoms.has_gram()) computed_rows_.make_room(most_atoms * size);
  unit_signal_.make_room(atoms.padded_dimension());
  std::fill(unit_signal_.data() + signals.cols(), unit_signal_.data() + atoms.padded_dimension(), 0.0F);
  scores_.make_room(size);
  peaks_.make_room(size / kScreenTile * kPeaksPerTile);
  products_.resize(most_atoms);
  best_products_.resize(most_atoms);

  inverse_norms_.resize(signals.rows());
  for (size_t s = 0; s < signals.rows(); ++s) {
    const double norm = length(signals.row(s));
    inverse_norms_[s] = norm > 0 ? 1 / norm : 0;
    // The buffer may hold another dictionary's rows where this one has padding.
    std::fill(batch_rows_.data() + (s * size) + atoms.size(), batch_rows_.data() + ((s + 1) * size), 0);
  }
  atoms.screen_batch(batch, inverse_norms_, batch_rows_.data());
}

double AtomSearch::start_signal(size_t row) {
  row_ = row;
  const auto signal = batch_->signals().row(row);
  if (!atoms_->is_sparse()) scale_into(signal, inverse_norms_[row], unit_signal_.data());
  signal_error_ = atoms_->screen_error(signal);
  taken_.clear();
  vectors_.assign(1, unit_signal_.data());
  rows_.assign(1, &batch_rows_[row * atoms_->padded_size()]);
  return inverse_norms_[row] > 0 ? 1 / inverse_norms_[row] : 0;
}

std::optional<AtomSearch::Found> AtomSearch::take_best(std::span<const double> coefficients, double residual_bound) {
  if (inverse_norms_[row_] == 0) return std::nullopt;
  screen(coefficients, residual_bound);
  double best_score = kNoise;
  for (const double coefficient : coefficients) best_score += kNoise * std::abs(coefficient);
  std::optional<uint32_t> best;
  for (const uint32_t atom : candidates_) {
    if (atom >= atoms_->size()) break;
    inner_products(atom, products_.data());
    double score = products_[0];
    for (size_t j = 0; j < coefficients.size(); ++j) score -= coefficients[j] * products_[j + 1];
    if (absolute_) score = std::abs(score);
    if (score <= best_score) continue;
    best_score = score;
    best = atom;
    products_.swap(best_products_);
  }
  if (!best) return std::nullopt;
  take(*best);
  return Found{*best, best_products_[0], std::span(best_products_).subspan(1, coefficients.size())};
}

void AtomSearch::screen(std::span<const double> coefficients, double residual_bound) {
  // Errors in 16-bit units. A stored row's error shrinks with its weight; a rounded weight and a rounded product
  // add ½ each.
  double largest = 1;
  double row_errors = signal_error_ + atoms_->float_error();
  double roundings = 1;
  for (const double coefficient : coefficients) {
    if (coefficient == 0) continue;
    largest = std::max(largest, std::abs(coefficient));
    row_errors += std::abs(coefficient) * (0.5 + atoms_->float_error());
    roundings += 1;
  }
  // Everything is scaled down until each weight, and each score with its error, fits.
  const double shrink =
      1 / std::max(largest, ((residual_bound * UnitAtoms::kOne) + row_errors) / (INT16_MAX - roundings));
  const double error = (row_errors * shrink) + roundings;

  terms_.clear();
  terms_.push_back({rows_[0], round_to_short(INT16_MAX * shrink)});
  for (size_t j = 0; j < coefficients.size(); ++j) {
    if (coefficients[j] != 0) terms_.push_back({rows_[j + 1], round_to_short(-coefficients[j] * INT16_MAX * shrink)});
  }
  double top = sum_rows(terms_, atoms_->padded_size(), absolute_, scores_.data(), peaks_.data());

  bool top_is_taken = false;
  for (const uint32_t atom : taken_) {
    top_is_taken |= scores_[atom] == top;
    scores_[atom] = INT16_MIN;
  }
  // Only truncation over signed atoms leaves a taken atom with a correlation that is really positive.
  if (top_is_taken && top > error) top = *std::max_element(scores_.data(), scores_.data() + atoms_->size());

  const double level = std::max({top - (2 * error), -error, -double{INT16_MAX} + 2});
  find_above(scores_.data(), peaks_.data(), atoms_->padded_size(), static_cast<int16_t>(level - 2), candidates_);
}

void AtomSearch::inner_products(uint32_t atom, float* products) {
  if (!atoms_->is_sparse()) {
    dot_products(atoms_->dense_atom(atom), vectors_, atoms_->padded_dimension(), products);
    return;
  }
  const float correlation = batch_->correlations()(row_, atom);
  products[0] = static_cast<float>(correlation * atoms_->inverse_length(atom) * inverse_norms_[row_]);
  for (size_t j = 0; j < taken_.size(); ++j) products[j + 1] = atoms_->sparse_product(taken_[j], atom);
}

void AtomSearch::take(uint32_t atom) {
  taken_.push_back(atom);
  if (taken_.size() == most_atoms_) return;
  if (!atoms_->is_sparse()) vectors_.push_back(atoms_->dense_atom(atom));
  if (atoms_->has_gram()) {
    rows_.push_back(atoms_->gram_row(atom));
    return;
  }
  int16_t* row = &computed_rows_[taken_.size() * atoms_->padded_size()];
  std::fill(row + atoms_->size(), row + atoms_->padded_size(), 0);
  atoms_->compute_gram_rows(atom, 1, row, nullptr);
  rows_.push_back(row);
}

}  // namespace nomp::detail

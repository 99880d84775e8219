// Atoms that inner products in float cannot tell apart.
#pragma once

#include "support/numbers.h"

namespace nomp::detail {

/// Thirty spectra of 200 bands, whose cosines are all above 0.999: one continuum, with a faint band of its own on each.
inline Matrix smooth_spectra() {
  Matrix atoms(30, 200);
  const Matrix shapes = random_matrix(30, 2, 11, true);
  for (size_t atom = 0; atom < 30; ++atom) {
    for (size_t i = 0; i < 200; ++i) {
      const double at = static_cast<double>(i) / 200;
      const double band = std::exp(-std::pow((30 * at) - static_cast<double>(atom), 2) / 2);
      atoms(atom, i) =
          static_cast<float>(1 + (at * (1 + (0.05 * shapes(atom, 0)))) + (0.01 * band * (1 + shapes(atom, 1))));
    }
  }
  return unit_rows(atoms);
}

inline Matrix mixtures(const Matrix& atoms, const Matrix& weights, float noise) {
  Matrix signals = random_matrix(weights.rows(), atoms.cols(), 12);
  const Vectors rows(atoms);
  for (size_t i = 0; i < weights.rows(); ++i) {
    scale_into(signals.row(i), noise, signals.row(i).data());
    for (size_t atom = 0; atom < atoms.rows(); ++atom) rows.add_row(atom, weights(i, atom), signals.row(i));
  }
  return signals;
}

}  // namespace nomp::detail

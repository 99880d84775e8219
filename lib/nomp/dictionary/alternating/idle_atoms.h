// An atom that is hardly used, or all but repeats another, marks a local minimum: somewhere else one is missing.
#pragma once

#include <span>
#include <vector>

#include "nomp/dictionary/alternating/code_step.h"

namespace nomp::detail {

struct IdleAtom {
  size_t atom;
  /// Roughly how much the squared error would rise without it, in the units of `energies`.
  double worth;
};

/// Returns the atoms that are worth far less than a typical one, the idlest first, and at most a tenth of all.
/// `energies` has each atom's sum of z².
std::vector<IdleAtom> idle_atoms(const Matrix& atoms, std::span<const double> energies, const Coding& coding);

/// Returns the indices of the `count` largest errors, largest first.
std::vector<size_t> worst_fitted(std::span<const double> errors, size_t count);

/// Returns a new atom along the residual that row `row` of `codes` leaves of `signal`, at the dictionary's usual
/// length. It is empty if the options allow no atom in that direction.
std::vector<float> atom_from_residual(const Matrix& atoms, std::span<const float> signal, const Vectors& codes,
                                      size_t row, const AlternatingOptions& options);

}  // namespace nomp::detail

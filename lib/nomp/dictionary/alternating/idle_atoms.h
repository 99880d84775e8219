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

/// The atoms that would be missed least, if that is far less than a typical one: at most a tenth, the idlest first.
/// `energies` are their sums of z².
std::vector<IdleAtom> idle_atoms(const Matrix& atoms, std::span<const double> energies, const Coding& coding);

/// The places of the `count` largest errors, largest first.
std::vector<size_t> worst_fitted(std::span<const double> errors, size_t count);

/// An atom along what row `row` of `codes` leaves of `signal`, as long as is usual for the dictionary. Empty if the
/// options allow no atom there.
std::vector<float> atom_from_residual(const Matrix& atoms, std::span<const float> signal, const Vectors& codes,
                                      size_t row, const AlternatingOptions& options);

}  // namespace nomp::detail

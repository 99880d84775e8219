#pragma once

#include <span>

#include "nomp/coding/penalised/descent.h"

namespace nomp::detail {

/// Finishes a code that descent in float could not settle, by Newton's method in double. The penalty is a sum over
/// single coefficients. No step raises the objective. Returns whether the code then meets the tolerance.
bool settle_by_newton(const Vectors& atoms, const DescentOptions& options, std::span<const float> signal,
                      std::span<float> code);

/// A step takes the cube of the number of atoms. Past this many it would take far longer than the whole descent.
inline constexpr size_t kMostNewtonAtoms = 256;

}  // namespace nomp::detail

// Copies of a set of vectors, in the forms that solvers multiply by. Sparse ones stay sparse.
#pragma once

#include <span>

#include "nomp/linalg/vectors.h"

namespace nomp::detail {

/// Multiplies row i by factors[i]. Factors beyond the last row add rows of zeros.
Vectors rescaled(const Vectors& rows, std::span<const double> factors);

Vectors selected(const Vectors& rows, std::span<const uint32_t> indices);

Vectors transposed(const Vectors& rows);

}  // namespace nomp::detail

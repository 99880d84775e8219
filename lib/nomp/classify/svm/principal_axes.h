#pragma once

#include <vector>

#include "nomp/classify/dense_rows.h"

namespace nomp::detail {

/// The directions in which rows are longest.
struct PrincipalAxes {
  /// They have unit length, and are at right angles.
  Matrix directions;
  /// The rows' mean square along each, in descending order.
  std::vector<double> squares;
};

size_t most_principal_axes(size_t rows, size_t cols);

/// Finds the axes roughly, from a sample and one step of subspace iteration, which is enough to precondition with.
PrincipalAxes principal_axes(const DenseRows& rows);

}  // namespace nomp::detail

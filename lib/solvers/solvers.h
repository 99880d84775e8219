// The linear and semidefinite programs that Clp and DSDP solve. Both libraries bring OpenBLAS, which starts a thread
// and maps 128 MB for each core as soon as it is loaded. So they are in a module of their own, which only the two
// learners that need them load, through nomp/dictionary/provable/load_solvers.h.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

namespace nomp::detail {

struct SparsestRow {
  std::vector<double> weights;
  /// False if the solver stopped short. The weights are then those that it had reached.
  bool optimal;
};

/// The linear program  min Σ |w · y| over the signals y,  subject to  w · r = 1.
/// `signals` holds one after the other, each as long as `r`, with values of about 1. Any thread may call.
SparsestRow sparsest_row(std::span<const double> signals, std::span<const double> r);

/// A symmetric matrix as DSDP takes it: some entries of the lower triangle, numbered by rows.
struct PackedMatrix {
  void add(ptrdiff_t row, ptrdiff_t col, double value) {
    places.push_back(static_cast<int>((row * (row + 1) / 2) + col));
    values.push_back(value);
  }

  std::vector<int> places;
  std::vector<double> values;
};

struct SemidefiniteVariable {
  /// What a unit of it adds to the matrix that must stay semidefinite, and to the objective.
  PackedMatrix entries;
  double gain = 0;
  /// At first a start that lies strictly inside the cone, and afterwards the solution.
  double value = 0;
};

struct SemidefiniteBound {
  /// No values that the constraint allows have a larger objective.
  double objective = 0;
  bool converged = false;
};

/// Maximises Σ gain × value while constant + Σ entries × value, a matrix of this `side`, stays semidefinite. It returns
/// early once `stop`, which may be null, is set. Any thread may call.
SemidefiniteBound solve_semidefinite(std::span<SemidefiniteVariable* const> variables, const PackedMatrix& constant,
                                     int side, const std::atomic<bool>* stop);

/// The module exports one of these, named `nomp_solvers`, and nothing else.
struct Solvers {
  decltype(&detail::sparsest_row) sparsest_row;
  decltype(&detail::solve_semidefinite) solve_semidefinite;
};

}  // namespace nomp::detail

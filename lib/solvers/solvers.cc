#include "solvers/solvers.h"

extern "C" const nomp::detail::Solvers nomp_solvers{nomp::detail::sparsest_row, nomp::detail::solve_semidefinite};

#pragma once

#include "solvers/solvers.h"

namespace nomp::detail {

/// Loads the module at the first call, and keeps it. Throws Error if it is not installed.
const Solvers& load_solvers();

}  // namespace nomp::detail

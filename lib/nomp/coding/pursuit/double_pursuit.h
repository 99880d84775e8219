#pragma once

#include "nomp/coding/pursuit/pursuit.h"
#include "nomp/coding/pursuit/qr_fit.h"

namespace nomp::detail {

/// OMP or truncating NOMP in double, on a `fit` that has just been started.
///
/// It begins at the first round. Where floats fail, their earlier choices were close too, and neither rule ever undoes
/// a choice.
SparseRow pursue_in_double(QrFit& fit, const PursuitOptions& options);

}  // namespace nomp::detail

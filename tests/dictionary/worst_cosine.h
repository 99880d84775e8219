#pragma once

#include <algorithm>
#include <cmath>

#include "nomp/dictionary/learner.h"
#include "support/numbers.h"

namespace nomp::detail {

/// The cosine between a planted atom and the nearest learned one, for the atom that was found worst.
inline double worst_cosine(const Matrix& planted, const Learned& learned) {
  const Matrix atoms = unit_rows(learned.atoms.dense());
  double worst = 1;
  for (size_t i = 0; i < planted.rows(); ++i) {
    double nearest = 0;
    for (size_t j = 0; j < atoms.rows(); ++j)
      nearest = std::max(nearest, std::abs(slow_dot(planted.row(i), atoms.row(j))));
    worst = std::min(worst, nearest);
  }
  return worst;
}

}  // namespace nomp::detail

#pragma once

#include "nomp/linalg/vectors.h"

namespace nomp::detail {

struct PlantingOptions {
  size_t dimension = 32;
  size_t atoms = 32;
  size_t sparsity = 3;
  size_t samples = 1024;
  double noise = 0;
  uint64_t seed = 1;
};

struct PlantedProblem {
  /// The atoms are Gaussian, and scaled to unit length.
  Matrix atoms;
  Matrix signals;
};

/// Each signal sums `sparsity` random atoms with weights in ±[1, 2]. Signal i has atom i among them, so that no atom
/// goes unused. More `samples` only add to it.
PlantedProblem plant(const PlantingOptions& options, size_t trial);

/// Pairs planted and learned atoms one to one, the closest pair first, and returns each planted atom's |cosine| with
/// its partner. The planted atoms must have unit length, and there must be as many learned ones.
std::vector<double> match_atoms(const Matrix& planted, const Vectors& learned);

}  // namespace nomp::detail

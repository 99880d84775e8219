// The work on one signal's code in a step of descent.cc. All rows are padded to a multiple of kDescentStep.
#pragma once

#include <cstddef>

#include "nomp/coding/penalised/smooth_penalty.h"

namespace nomp::detail {

inline constexpr size_t kDescentStep = 8;

/// A penalty in the units of one signal. Its slope at z is w z, where with v = (stretch × z)² the weight w is
/// gain / √(v + floor) for the smooth L1, gain / (v + floor) for the log, and a sum over groups for the grid.
struct ScaledPenalty {
  PenaltyShape shape;
  /// The grid's side.
  size_t side;
  float gain;
  float stretch;
  float floor;
};

struct DescentRows {
  size_t size;
  /// The signal's own, kept from step to step.
  float* code;
  float* gradient;
  float* direction;
  /// Scratch. The parabola w z² / 2 that touches the penalty lies above it; `curvatures` estimates its own.
  float* weights;
  float* curvatures;
  float* scaled_gradient;
};

/// Inner products of the new gradient g, with s for g after preconditioning.
struct GradientSums {
  float squared;
  float with_scaled;
  float scaled_with_old;
  float with_direction;
};

/// Replaces the gradient by that at the code, given Dᵀr. The preconditioner is `diagonal` plus the curvatures.
GradientSums update_gradient(const ScaledPenalty& penalty, const float* correlations, const float* diagonal,
                             const DescentRows& rows);

/// The penalty's curvature along a direction: its estimate, and the parabolas'.
struct Curvatures {
  float likely;
  float most;
};

/// direction = memory × direction − s, which is also written to `copy`.
Curvatures update_direction(float memory, const DescentRows& rows, float* copy);

/// sum += step × values, with no padding.
void add_step(const float* values, size_t size, float step, float* sum);

}  // namespace nomp::detail

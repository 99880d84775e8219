#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace nomp::detail {

enum class PenaltyShape : uint8_t {
  kSmoothL1,  ///< Σ √(z² + ε)
  kLog,       ///< Σ log(1 + z²)
  kGrid,      ///< Σ √(Σ z² + ε) over the 3 × 3 neighbourhoods of a square, wrapping grid, laid out row by row
};

/// λ S(z), for an S that is concave in the squares of the coefficients.
struct SmoothPenalty {
  PenaltyShape shape;
  double weight;
  /// This is the ε of the penalty. For kLog it is always 1.
  double smoothing = 1;

  double operator()(std::span<const float> code) const;
};

/// The side of the largest square grid that so many atoms fill.
size_t grid_side(size_t atoms);

}  // namespace nomp::detail

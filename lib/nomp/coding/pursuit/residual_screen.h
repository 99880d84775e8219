#pragma once

#include "nomp/coding/pursuit/byte_panels.h"
#include "nomp/coding/pursuit/scores.h"

namespace nomp::detail {

/// Screens a round of many signals at once, by Dᵀr for their residuals: in 8 bits, or in float for sparse atoms.
class ResidualScreen {
 public:
  /// Each of the searches must have formed its residual. `bytes` holds the atoms in 8 bits, if they are dense.
  void multiply(const UnitAtoms& atoms, const BytePanels& bytes, std::span<AtomSearch* const> searches);
  /// Returns the candidates of the search that had this place in the last call of multiply().
  const Candidates& screen(size_t slot, AtomSearch& search);

 private:
  const UnitAtoms* atoms_ = nullptr;
  Matrix directions_;
  Matrix products_;
  Buffer<int16_t> rows_;
  std::vector<double> errors_;

  Scores scores_;
  Candidates candidates_;
};

}  // namespace nomp::detail

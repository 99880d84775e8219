#pragma once

#include <vector>

#include "nomp/linalg/panels.h"
#include "nomp/linalg/sparse_product.h"
#include "nomp/linalg/vectors.h"

namespace nomp::detail {

/// Atoms, at whatever lengths they were learned, made ready for computing DᵀX.
class Dictionary {
 public:
  explicit Dictionary(Vectors atoms, std::vector<float> gains = {});

  const Vectors& atoms() const { return atoms_; }
  /// Returns an autoencoder's factor for each unit's output. If there are none, all factors are 1.
  const std::vector<float>& gains() const { return gains_; }
  size_t size() const { return atoms_.rows(); }
  size_t dimension() const { return atoms_.cols(); }

  /// out(s, a) = signal s · atom a
  void correlate(const Matrix& signals, Matrix& out) const;
  /// Does the same for only the first `count` atoms. The dictionary must be dense.
  void correlate_first(size_t count, const Matrix& signals, Matrix& out) const;

 private:
  Vectors atoms_;
  std::vector<float> gains_;
  Panels<float> dense_;
  SparseProduct sparse_;
};

/// Signals that are coded together. Their correlations are computed at most once, however many encoders ask, and
/// not at all if none does.
class Batch {
 public:
  /// This many signals pay for loading the atoms, and their correlations still fit in the processor's cache.
  static constexpr size_t kSize = SparseProduct::kTile;

  explicit Batch(const Dictionary& dictionary) : dictionary_(&dictionary) {}

  /// Forgets the correlations, and returns the matrix that the next signals go into.
  Matrix& refill() {
    correlated_ = false;
    return signals_;
  }
  const Matrix& signals() const { return signals_; }
  const Matrix& correlations();
  bool is_correlated() const { return correlated_; }

 private:
  const Dictionary* dictionary_;
  Matrix signals_;
  Matrix correlations_;
  bool correlated_ = false;
};

}  // namespace nomp::detail

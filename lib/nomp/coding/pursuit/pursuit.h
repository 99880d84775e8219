#pragma once

#include <cstdint>
#include <memory>

#include "nomp/coding/encoder_method.h"

namespace nomp::detail {

/// Returns how many signals pay for a pursuit's Gram matrix, or infinity if the matrix would be too large.
double pursuit_gram_signals(double atoms, double rounds, bool are_sparse);

/// OMP and NOMP.
class PursuitMethod final : public EncoderMethod {
 public:
  PursuitMethod(bool nonnegative, size_t default_sparsity) : sparsity(default_sparsity), nonnegative_(nonnegative) {}

  void fields(Fields& visit) override;
  bool is_nonnegative() const override { return nonnegative_; }
  bool has_dense_codes() const override { return false; }
  void suit_defaults(size_t atoms) override;
  void require_size(size_t atoms) const override;
  std::optional<CodingRule> rule() const override;
  std::unique_ptr<Encoder> prepare(const Dictionary& dictionary) const override;
  CodingCost cost(const CodingShape& shape) const override;

  /// Unset if only the residual ends the pursuit.
  std::optional<size_t> sparsity;

 private:
  std::optional<double> residual_;
  bool nonnegative_;
  bool exact_ = true;
};

/// Estimates the seconds that it takes to find one signal's nearest atom.
double nearest_atom_seconds(const CodingShape& shape);

}  // namespace nomp::detail

#pragma once

#include <memory>
#include <optional>

#include "nomp/base/fields.h"
#include "nomp/coding/coding_rule.h"
#include "nomp/coding/cost.h"
#include "nomp/coding/encoder.h"
#include "nomp/encode.h"

namespace nomp::detail {

/// This is a way of coding, with its options. K-means assigns signals with the pursuit, so a change to the pursuit must
/// raise the version of K-means too.
class EncoderMethod : public Method {
 public:
  static constexpr std::string_view kFamily = "encoder";

  /// Returns whether its codes are never negative. A layer then splits the signs of its input, and not of its code.
  virtual bool is_nonnegative() const = 0;

  /// The dictionary outlives the encoder.
  virtual std::unique_ptr<Encoder> prepare(const Dictionary& dictionary) const = 0;

  /// Describes the method as a rule that a device can run. A method that returns nothing runs on the CPU.
  virtual std::optional<CodingRule> rule() const { return std::nullopt; }
  bool has_kernel() const { return rule() && rule()->has_kernel(); }

  /// Lowers the defaults that do not fit so many atoms, before the options are read.
  virtual void suit_defaults(size_t /*atoms*/) {}
  /// Refuses options that do not fit so many atoms.
  virtual void require_size(size_t /*atoms*/) const {}

  /// Returns whether most of a code is nonzero. The classifier then uses its search and solver for dense codes.
  virtual bool has_dense_codes() const { return true; }
  virtual bool uses_gains() const { return false; }

  /// Estimates the cost. The default suits a rule that is applied to each correlation.
  virtual CodingCost cost(const CodingShape& shape) const;

  /// Declares the penalty, if there is one.
  void fields(Fields& visit) override;

  /// The penalty λ is here because learners and layers need it. The defaults suit whitened 6 × 6 colour patches, of
  /// length about 6, and a few hundred to a few thousand unit atoms.
  std::optional<double> penalty;
};

/// These declare options that several methods share.
void sparsity_field(Fields& visit, size_t& sparsity);
void penalty_field(Fields& visit, double& penalty);
void smoothing_field(Fields& visit, double& smoothing);
void solver_fields(Fields& visit, double& tolerance, size_t& iterations);

/// These return the key `encoder` and the encoder's options, named as in a spec.
Settings to_settings(const EncodeOptions& options);
Settings to_settings(Chosen<EncoderMethod> encoder);

/// Refuses an option that the encoder does not take, or that does not fit so many atoms.
Chosen<EncoderMethod> choose_encoder(Settings given, size_t atoms = SIZE_MAX);

std::unique_ptr<Encoder> make_encoder(const Dictionary& dictionary, const EncodeOptions& options);

}  // namespace nomp::detail

// The half of dictionary learning that holds the atoms fixed.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "nomp/coding/penalised/descent.h"
#include "nomp/dictionary/alternating/options.h"

namespace nomp::detail {

/// The penalty on a learner's codes, and its solver: a descent, or else an encoder of sparse codes.
struct Coding {
  std::optional<DescentOptions> descent{};
  Chosen<EncoderMethod> encoder{};

  /// Returns whether the codes are nonnegative, so that d and −d are different atoms.
  bool nonnegative() const { return !descent && encoder->is_nonnegative(); }
  /// Returns whether an atom's place in the dictionary matters.
  bool ordered() const { return descent && descent->penalty.shape == PenaltyShape::kGrid; }
};

Coding coding_of(const Chosen<EncoderMethod>& encoder);

struct Coded {
  Vectors codes;
  /// ‖x − Dz‖² for each signal.
  std::vector<double> errors{};
  /// The sum of the errors and the penalties. A pursuit's limit on nonzeros adds nothing.
  double cost = 0;
};

class CodeStep {
 public:
  CodeStep(const Matrix& atoms, const Coding& coding);

  /// Codes the signals. If `old` is given, no code is worse than the signal's row in that.
  Coded improve(const Matrix& signals, const Vectors* old) const;
  /// Returns how many signals so far a solver left short of its tolerance.
  size_t unconverged() const { return encoder_ ? encoder_->unconverged() : unconverged_.load(); }

 private:
  Coded descend(const Matrix& signals, const Vectors* old) const;
  Coded encode(const Matrix& signals, const Vectors* old) const;

  Coding coding_;
  Dictionary dictionary_;
  std::optional<Descent> descent_;
  std::unique_ptr<Encoder> encoder_;
  mutable std::atomic<size_t> unconverged_ = 0;
};

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nomp/encode.h"

namespace nomp {

/// What is unset takes the method's default. One that the method does not take is refused.
struct LearnerOptions {
  /// As a spec's `dictionary`.
  std::string method = "kmeans";
  size_t atoms = 0;
  uint64_t seed = 1;
  /// 0: unset.
  size_t rounds = 0;
  /// The atoms are to be used with positive coefficients only, so d and −d are different atoms.
  bool nonnegative = false;
  /// The share of each atom's entries that is kept, the largest.
  double density = 1;
  /// How a learner that codes its signals does so.
  EncodeOptions coding{};
  /// The γ of a term γ‖D‖². At 0 the atoms are kept in the unit ball instead.
  std::optional<double> ridge{};
  /// Signals in a mini-batch.
  std::optional<size_t> batch{};
  /// Options of a learner that was added to nomp.
  Options more{};
  /// Where it codes its signals: see device.h.
  std::string device{};
};

struct LearnedDictionary {
  /// One in each row.
  Matrix atoms;
  /// An autoencoder's factor for each atom, which a `Coder` takes. Empty for other learners.
  std::vector<float> gains;
  /// The learner's own objective at each round.
  std::vector<double> objective;
  /// How many of its inner problems a solver left short of its tolerance.
  size_t unconverged;
};

/// A row of `signals` is one signal. The same options give the same bits at any thread count. Throws InputError for
/// options that do not fit the signals, and for a value that is not finite.
LearnedDictionary learn(MatrixView signals, const LearnerOptions& options);

}  // namespace nomp

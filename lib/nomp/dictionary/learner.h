#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nomp/base/vectors.h"

namespace nomp::detail {

struct LearnerOptions {
  std::string method = "kmeans";
  size_t atoms = 0;
  uint64_t seed = 1;
  /// K-means has all but settled after ten.
  size_t rounds = 10;
  /// Atoms are to be used with positive coefficients only, so d and −d are different atoms.
  bool nonnegative = false;
  /// The share of each atom's entries that is kept, the largest. Below 1 the atoms are stored sparse.
  double density = 1;
};

struct Learned {
  Vectors atoms;
  /// The learner's own objective at each round so far.
  std::vector<double> objective{};
};

/// Lets a caller save a long job and take it up again with the same result.
struct LearnerHooks {
  std::optional<Learned> resume_from{};
  std::function<void(const Learned&)> after_round = [](const Learned&) {};
};

/// A line in the table of learners.
struct LearnerKind {
  std::string_view name;
  std::string_view help;
  /// Raise it with any change that can move an atom: cached dictionaries and records then go stale.
  int version;
  bool has_rounds;
  Learned (*learn)(const Vectors& signals, const LearnerOptions&, const LearnerHooks&);
};

std::span<const LearnerKind> learner_kinds();
const LearnerKind& find_learner(std::string_view name);

Learned learn(const Vectors& signals, const LearnerOptions& options, const LearnerHooks& hooks = {});

}  // namespace nomp::detail

#pragma once

#include <vector>

#include "harness/engine/agenda.h"

namespace nomp::detail {

/// Keeps copies of an unfinished vote's ballots in its results folder. A vote may take longer than a machine and its
/// cache last, and the copies let it go on from that folder on another machine.
class BallotBox {
 public:
  /// The box of a goal that is no vote has no stacks, and touches no file.
  BallotBox(const fs::path& results_folder, const Graph& graph, const Goal& goal);

  /// Returns the ballots of each stack, which has one for each fold and repeat.
  const std::vector<Goal>& stacks() const { return stacks_; }

  /// Returns whether the box has a copy of this ballot, without checking it for damage.
  bool has(const Key& key) const;
  void keep(size_t stack, const Cache& cache) const;
  /// Gives the cache the ballots that it lacks.
  void restore(const Cache& cache) const;
  void discard() const;

 private:
  fs::path folder_;
  std::vector<Goal> stacks_;
};

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <string>

#include "harness/results/results.h"

namespace nomp::detail {

struct Judgement {
  enum class State : uint8_t { kHolds, kFails, kNotRun };

  State state = State::kNotRun;
  /// This says where the claim fails and with which values, or which cells it lacks.
  std::string detail{};
  /// Reduced cells took part, so it says little about the paper.
  bool reduced = false;
  /// If the claim fails, this says by how much the worst pair of values misses it.
  std::string miss{};
};

Judgement judge(const Results& results, const Claim& claim);
/// Returns words such as "holds", "fails on reduced cells" or "not run".
std::string name_of(const Judgement& judgement);
/// Returns what the claim says, followed by the judgement's detail.
std::string explain(const Claim& claim, const Judgement& judgement);

}  // namespace nomp::detail

#include "harness/engine/forecast.h"

#include <algorithm>

namespace nomp::detail {
namespace {

/// An estimate weighs as much as this many observed seconds: of its own kind of work, and of all kinds.
constexpr double kTrustAgainstOwn = 3;
constexpr double kTrustAgainstAll = 120;
/// Machines differ, and the kinds that have run show by how much; but only within these bounds.
constexpr double kMostMachineFactor = 2;

}  // namespace

void Forecast::observe(const std::string& kind, double work, double seconds) {
  for (Times* times : {&all_, &by_kind_[kind]}) {
    times->expected += work / threads_;
    times->taken += seconds;
  }
}

double Forecast::seconds_for(const std::map<std::string, double>& work) const {
  const double machine = std::clamp((all_.taken + kTrustAgainstAll) / (all_.expected + kTrustAgainstAll),
                                    1 / kMostMachineFactor, kMostMachineFactor);
  double seconds = 0;
  for (const auto& [kind, amount] : work) {
    const Times seen = by_kind_.contains(kind) ? by_kind_.at(kind) : Times();
    const double slowness = (seen.taken + kTrustAgainstOwn) / (seen.expected + (kTrustAgainstOwn / machine));
    seconds += slowness * std::max(amount, 0.0) / threads_;
  }
  return seconds;
}

}  // namespace nomp::detail

#pragma once

#include <string>

#include "nomp/study/campaign.h"

namespace nomp::detail {

/// For each spec its stages, how many of them are cached, and the estimated cost of the rest; then the total.
std::string describe_plan(const Campaign& campaign, const Workshop& workshop);

/// The total alone, in one line. Nothing if all is cached.
std::string describe_cost(const Campaign& campaign, const Workshop& workshop);

}  // namespace nomp::detail

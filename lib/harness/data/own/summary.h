#pragma once

#include "harness/data/data_options.h"

namespace nomp::detail {

/// What a run says of a user's data before it starts, a line or so each: the counts by split, the classes, the groups,
/// and what was left out or not used. `data` is what the `options` made of `own`.
std::vector<std::string> summarise(const OwnImages& own, const Dataset& data, const DataOptions& options);

}  // namespace nomp::detail

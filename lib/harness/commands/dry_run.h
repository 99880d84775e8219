#pragma once

#include <string>

#include "harness/commands/run.h"

namespace nomp::detail {

/// Lists each spec's stages, how many of them are cached and the estimated cost of the rest, and then the total.
std::string describe_plan(const Run& run, const Context& context);

/// Refuses a run that there is no room for, and otherwise says its estimated cost in one line, unless all is cached.
void announce(const Run& run, const Context& context, Progress& progress);

}  // namespace nomp::detail

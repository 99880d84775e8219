// `nomp run` for a caller in the same process, which gets the results instead of a printed table.
#pragma once

#include "harness/commands.h"
#include "harness/commands/run.h"

namespace nomp::commands {

struct RunResults {
  detail::Results results;
  std::vector<size_t> selected;
};

/// Runs one spec on this machine. If a cell fails, the others still run and are stored, and then this throws.
RunResults run_here(const detail::RunOptions& options, const Resources& resources, bool fetch,
                    detail::Progress& progress);

}  // namespace nomp::commands

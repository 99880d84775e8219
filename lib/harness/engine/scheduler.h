#pragma once

#include "harness/engine/agenda.h"

namespace nomp::detail {

/// Runs what the goals need on this machine's threads, within the context's memory.
///
/// Jobs are parallel inside, so another starts only while the running ones leave threads idle. Passes over images
/// come last: by then all dictionaries exist, so one pass serves every layer, and each set of features is used, and
/// can be evicted, before the next is made. The stacks of a vote go in turn, so that a run which is cut off has
/// finished some. A stage that another run is computing is waited for.
void run_locally(const Graph& graph, const std::vector<Goal>& goals, const Context& context, const GoalEvents& events,
                 Progress& progress);

/// Returns an executor that calls run_locally. The arguments must outlive it.
inline Executor local_executor(const Context& context, Progress& progress) {
  return [&](const Graph& graph, const std::vector<Goal>& goals, const GoalEvents& events) {
    run_locally(graph, goals, context, events, progress);
  };
}

}  // namespace nomp::detail

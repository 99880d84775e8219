#pragma once

#include "harness/engine/agenda.h"
#include "harness/engine/slurm/slurm_options.h"

namespace nomp::detail {

/// Submits what the goals need to Slurm, except what is cached or queued already, and waits. The jobs do not need
/// this process. Throws if sbatch refuses, after cancelling what it had just accepted.
void run_on_slurm(const Graph& graph, const std::vector<Goal>& goals, const Context& context, const GoalEvents& events,
                  Progress& progress, const SlurmOptions& options);

/// Runs one task of a job array, on its node.
void run_slurm_task(const fs::path& job_file, const Context& context);

}  // namespace nomp::detail

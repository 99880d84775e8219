#pragma once

#include "nomp/stages/agenda.h"
#include "nomp/stages/slurm_options.h"

namespace nomp::detail {

/// Submits what the goals need to Slurm, except what is cached or queued already, and waits. The jobs do not need
/// this process. Throws if sbatch refuses, after cancelling what it had just accepted.
void run_on_slurm(const Graph& graph, const std::vector<Goal>& goals, const Workshop& workshop,
                  const GoalEvents& events, Progress& progress, const SlurmOptions& options);

/// What one task of an array does on its node.
void run_slurm_task(const fs::path& job_file, const Workshop& workshop);

}  // namespace nomp::detail

// What sbatch is asked for: our defaults, and the user's options.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/engine/agenda.h"
#include "nomp/base/files.h"

namespace nomp::detail {

struct SlurmOptions {
  /// The nomp that the nodes run.
  fs::path program{};
  /// For each task. 0: as many as it can keep busy, up to this machine's cores and a number that is easy to schedule.
  size_t threads = 0;
  /// From read_sbatch_options.
  std::vector<std::string> sbatch{};
  /// The tasks that use a device ask for a GPU.
  bool needs_gpu = false;
};

/// Each option as one argument for sbatch, from `--time=10`, `--time 10`, `time=10` or `-t 10`. Refuses those that
/// would keep nomp from finding, ordering or following its jobs.
std::vector<std::string> read_sbatch_options(const std::vector<std::string>& typed);

/// The cores, memory and GPU for each of `tasks`, and then the user's options, which win.
std::vector<std::string> resource_options(const std::vector<Job>& tasks, const SlurmOptions& options,
                                          uint64_t memory_limit);

}  // namespace nomp::detail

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
  /// Each task gets this many threads. At 0 it gets as many as it can keep busy, up to 8 and this machine's cores.
  size_t threads = 0;
  /// These are the user's options, as read_sbatch_options returns them.
  std::vector<std::string> sbatch{};
  /// The tasks that use a device ask for a GPU.
  bool needs_gpu = false;
};

/// Turns each of `--time=10`, `--time 10`, `time=10` and `-t 10` into one argument for sbatch. Refuses options that
/// would keep nomp from finding, ordering or following its jobs.
std::vector<std::string> read_sbatch_options(const std::vector<std::string>& typed);

/// Returns options that ask for each task's cores, memory and GPU. The user's options come last, so they win.
std::vector<std::string> resource_options(const std::vector<Job>& tasks, const SlurmOptions& options,
                                          uint64_t memory_limit);

}  // namespace nomp::detail

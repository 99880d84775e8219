// The only code that runs sbatch, squeue and scancel.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/io/progress.h"
#include "nomp/base/files.h"

namespace nomp::detail {

/// Refuses a machine that lacks Slurm's commands, and a cache in which Slurm cannot write logs.
void require_slurm(const fs::path& cache);

struct TaskStatus {
  std::string array_id{};
  /// This is Slurm's word, such as PENDING or TIMEOUT. It is empty for a task that Slurm no longer lists.
  std::string state{};
  std::string reason{};

  /// Returns whether the task is waiting or running.
  bool is_queued() const;
  /// Returns whether Slurm cancelled it because something that it waited for failed.
  bool was_abandoned() const { return reason == "DependencyNeverSatisfied"; }
  /// Returns whether the cluster ended it, through no fault of its own.
  bool was_evicted() const { return state == "PREEMPTED" || state == "NODE_FAIL" || state == "BOOT_FAIL"; }
  /// Returns whether it waits for a limit that no other job's end will lift.
  bool will_never_start() const;
};

/// Tasks by their array's name and their index. Slurm lists those that have ended for a few minutes more.
using Queue = std::map<std::string, std::map<size_t, TaskStatus>>;

/// Reads this user's arrays of these names. It retries a failing squeue for `patience` seconds, and then throws.
Queue read_queue(const std::vector<std::string>& names, double patience, Progress& progress);

/// Returns the job's id, or throws with sbatch's words.
std::string submit_script(const fs::path& script, const std::vector<std::string>& options);

void cancel_array(const std::string& name);

}  // namespace nomp::detail

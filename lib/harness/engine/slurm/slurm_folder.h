#pragma once

#include <string>
#include <vector>

#include "harness/engine/slurm/slurm_arrays.h"

namespace nomp::detail {

/// The files of one job array, in CACHE/slurm/NAME. NAME is also the job's name and is on disk before sbatch runs, so
/// the folders and the queue together always tell what was submitted.
///
///     script      what sbatch is given
///     N.job       task N's stages
///     N.log       its output, once it has started
///     N.outcome   how it ended
class ArrayFolder {
 public:
  explicit ArrayFolder(fs::path path) : path_(std::move(path)) {}

  /// Writes the array's files, and leases the entries that it reads and makes.
  static ArrayFolder create(const Graph& graph, const JobArray& array, const Context& context, const fs::path& program);
  /// Lists only this user's arrays, because the jobs of others may be hidden from squeue.
  static std::vector<ArrayFolder> list(const Cache& cache);

  const fs::path& path() const { return path_; }
  std::string name() const { return path_.filename(); }
  fs::path script() const { return path_ / "script"; }
  fs::path job_file(size_t task) const { return path_ / (std::to_string(task) + ".job"); }
  fs::path log(size_t task) const { return path_ / (std::to_string(task) + ".log"); }
  /// Returns the pattern from which sbatch names each task's log.
  std::string log_pattern() const;
  size_t count_tasks() const;
  std::vector<Key> keys(size_t task) const;

  /// The last task calls this, so that the cache can evict even while no nomp is waiting for the jobs.
  void end_lease_if_done(const Cache& cache) const;
  /// Ends the lease of an array that has left the queue, and removes its folder unless a log explains a missing stage.
  void retire(const Cache& cache) const;

  /// Returns whether the folder is so new that another login node, which our lock may not exclude, could yet submit it.
  bool may_await_submission() const;

 private:
  fs::path path_;
};

/// Hold this lock while deciding what to submit. Child processes inherit it, so an sbatch that outlives a killed nomp
/// keeps the next run from reading the queue until its job is in it.
Descriptor lock_submissions(const Cache& cache);

}  // namespace nomp::detail

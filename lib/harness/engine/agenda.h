// What is left to do, and how it falls into jobs: shared by both executors and the dry run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/engine/stage.h"
#include "harness/engine/work.h"
#include "harness/io/progress.h"

namespace nomp::detail {

/// A goal lists the stages whose results one cell is read from.
using Goal = std::vector<Key>;

struct Failure {
  std::string message;
  bool is_bad_input = false;

  [[noreturn]] void rethrow() const { is_bad_input ? throw InputError(message) : throw Error(message); }
};

/// For each goal an executor calls one of these once, never two at a time. If `reached` throws, the goal fails.
struct GoalEvents {
  std::function<void(size_t goal)> reached;
  std::function<void(size_t goal, const Failure&)> failed;
};

/// Runs the stages that the goals need, here or on a cluster.
using Executor = std::function<void(const Graph&, const std::vector<Goal>&, const GoalEvents&)>;

/// Returns the stages that must run for a goal, in ascending order. The inputs of a done stage are not needed.
std::vector<size_t> stages_to_run(const Graph& graph, const Goal& goal, const std::function<bool(size_t)>& is_done);
std::vector<size_t> stages_to_run(const Graph& graph, const std::vector<Goal>& goals,
                                  const std::function<bool(size_t)>& is_done);

/// Returns every stage that the goal rests on, done or not, in ascending order.
std::vector<size_t> all_stages(const Graph& graph, const Goal& goal);

/// Returns the keys that must stay in the cache while `pending` runs.
std::vector<Key> keys_in_use(const Graph& graph, const std::vector<size_t>& pending);

/// Removes the goals' own entries from the cache if they are damaged, so that they count as still to be run.
void verify_goals(const std::vector<Goal>& goals, const Cache& cache);

/// This executor computes nothing. It reports the goals that are cached as reached, and reports nothing of the others.
void collect_cached(const std::vector<Goal>& goals, const Cache& cache, const GoalEvents& events);

struct Job {
  std::vector<size_t> nodes;
  /// The estimate's `seconds` include its `pass_seconds`.
  Estimate estimate;
  /// This is kNone if the context has no device.
  DeviceUse device_use = DeviceUse::kNone;

  std::vector<Stage> stages(const Graph& graph) const;
};

/// Returns a job of `lead` and of those `others` that can share its pass within the context's limits.
Job form_job(const Graph& graph, size_t lead, const std::vector<size_t>& others, const Context& context);
/// Groups all of `pending` into jobs, and puts each after the jobs that it needs.
std::vector<Job> form_jobs(const Graph& graph, const std::vector<size_t>& pending, const Context& context);

/// Calls `work`, and turns what it throws into a failure.
std::optional<Failure> attempt(const std::function<void()>& work);

}  // namespace nomp::detail

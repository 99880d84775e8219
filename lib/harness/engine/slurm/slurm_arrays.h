// How jobs fall into Slurm's job arrays.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/engine/agenda.h"

namespace nomp::detail {

/// Slurm's default MaxArraySize allows no more.
inline constexpr size_t kMostTasksPerArray = 1000;

struct JobArray {
  std::string kind{};
  std::vector<Job> tasks{};
  /// The arrays that must succeed first: earlier ones of the same plan, and the ids of those queued before.
  std::set<size_t> after{};
  std::set<std::string> after_queued{};
};

/// Forms arrays of the needed stages that are neither done nor `queued`, which maps a stage to its array's id. Each
/// array comes after those that it needs. One failed task fails all that waits for its array, so only jobs that serve
/// the same goals share one.
std::vector<JobArray> form_arrays(const Graph& graph, const std::vector<Goal>& goals,
                                  const std::function<bool(size_t)>& is_done,
                                  const std::map<size_t, std::string>& queued, const Context& context);

}  // namespace nomp::detail

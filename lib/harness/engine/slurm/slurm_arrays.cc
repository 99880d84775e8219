#include "harness/engine/slurm/slurm_arrays.h"

#include <tuple>

namespace nomp::detail {

std::vector<JobArray> form_arrays(const Graph& graph, const std::vector<Goal>& goals,
                                  const std::function<bool(size_t)>& is_done,
                                  const std::map<size_t, std::string>& queued, const Context& context) {
  std::map<size_t, std::set<size_t>> goals_of;
  for (size_t goal = 0; goal < goals.size(); ++goal) {
    for (const size_t node : stages_to_run(graph, goals[goal], is_done)) goals_of[node].insert(goal);
  }
  std::vector<size_t> missing = stages_to_run(graph, goals, is_done);
  std::erase_if(missing, [&](size_t node) { return queued.contains(node); });

  std::vector<JobArray> arrays;
  std::map<size_t, size_t> array_of;
  std::map<std::tuple<std::string, bool, std::set<size_t>, std::set<std::string>, std::set<size_t>>, size_t> filling;
  for (const Job& job : form_jobs(graph, missing, context)) {
    JobArray alone{.kind = graph[job.nodes.front()].stage.kind};
    std::set<size_t> served;
    for (const size_t node : job.nodes) {
      served.insert(goals_of[node].begin(), goals_of[node].end());
      for (const size_t input : graph[node].inputs) {
        if (array_of.contains(input)) alone.after.insert(array_of[input]);
        if (queued.contains(input)) alone.after_queued.insert(queued.at(input));
      }
    }
    size_t& array =
        filling
            .try_emplace({alone.kind, job.device_use == DeviceUse::kNone, alone.after, alone.after_queued, served},
                         arrays.size())
            .first->second;
    if (array == arrays.size() || arrays[array].tasks.size() == kMostTasksPerArray) {
      array = arrays.size();
      arrays.push_back(std::move(alone));
    }
    arrays[array].tasks.push_back(job);
    for (const size_t node : job.nodes) array_of[node] = array;
  }
  return arrays;
}

}  // namespace nomp::detail

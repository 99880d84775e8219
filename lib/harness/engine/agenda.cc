#include "harness/engine/agenda.h"

#include <algorithm>
#include <set>

#include "nomp/base/lists.h"

namespace nomp::detail {
namespace {

/// A pass's results for all shards wait in the cache together, and may take this share of it.
constexpr double kShareOfCachePerPass = 0.5;

bool share_a_pass(const std::vector<std::string>& one, const std::vector<std::string>& other) {
  const size_t steps = std::min(one.size(), other.size());
  return steps > 0 && std::equal(one.begin(), one.begin() + static_cast<ptrdiff_t>(steps), other.begin());
}

}  // namespace

std::vector<size_t> stages_to_run(const Graph& graph, const Goal& goal, const std::function<bool(size_t)>& is_done) {
  std::set<size_t> found;
  std::vector<size_t> to_visit = transformed(goal, [&](const Key& key) { return graph.index_of(key); });
  while (!to_visit.empty()) {
    const size_t node = to_visit.back();
    to_visit.pop_back();
    if (found.contains(node) || is_done(node)) continue;
    found.insert(node);
    to_visit.insert(to_visit.end(), graph[node].inputs.begin(), graph[node].inputs.end());
  }
  return {found.begin(), found.end()};
}

std::vector<size_t> stages_to_run(const Graph& graph, const std::vector<Goal>& goals,
                                  const std::function<bool(size_t)>& is_done) {
  Goal all;
  for (const Goal& goal : goals) all.insert(all.end(), goal.begin(), goal.end());
  return stages_to_run(graph, all, is_done);
}

std::vector<size_t> all_stages(const Graph& graph, const Goal& goal) {
  return stages_to_run(graph, goal, [](size_t) { return false; });
}

std::vector<Key> keys_in_use(const Graph& graph, const std::vector<size_t>& pending) {
  std::set<size_t> nodes(pending.begin(), pending.end());
  for (const size_t node : pending) nodes.insert(graph[node].inputs.begin(), graph[node].inputs.end());
  return transformed(nodes, [&](size_t node) { return graph[node].key; });
}

void verify_goals(const std::vector<Goal>& goals, const Cache& cache) {
  for (const Goal& goal : goals) {
    for (const Key& key : goal) cache.open(key);
  }
}

void collect_cached(const std::vector<Goal>& goals, const Cache& cache, const GoalEvents& events) {
  verify_goals(goals, cache);
  for (size_t goal = 0; goal < goals.size(); ++goal) {
    if (!cache.has_all(goals[goal])) continue;
    if (const auto failure = attempt([&] { events.reached(goal); })) events.failed(goal, *failure);
  }
}

std::vector<Stage> Job::stages(const Graph& graph) const {
  return transformed(nodes, [&](size_t node) { return graph[node].stage; });
}

Job form_job(const Graph& graph, size_t lead, const std::vector<size_t>& others, const Context& context) {
  Job job{{lead}, graph[lead].estimate};
  const double room = kShareOfCachePerPass * static_cast<double>(context.cache.limit());
  const std::vector<std::string>* longest = &graph[lead].pass;
  for (const size_t node : others) {
    const Estimate& more = graph[node].estimate;
    if (node == lead || !share_a_pass(*longest, graph[node].pass)) continue;
    if (job.estimate.memory + more.memory > static_cast<double>(context.memory_limit)) continue;
    if (job.estimate.all_shards_disk + more.all_shards_disk > room) continue;
    const auto shares_work = [&](size_t member) { return graph[member].shared_work == graph[node].shared_work; };
    if (std::ranges::none_of(job.nodes, shares_work)) job.estimate.seconds += more.seconds;
    job.nodes.push_back(node);
    job.estimate.pass_seconds = std::max(job.estimate.pass_seconds, more.pass_seconds);
    job.estimate.memory += more.memory;
    job.estimate.disk += more.disk;
    job.estimate.all_shards_disk += more.all_shards_disk;
    if (graph[node].pass.size() > longest->size()) longest = &graph[node].pass;
  }
  job.estimate.seconds += job.estimate.pass_seconds;
  if (!context.has_device()) return job;
  job.device_use = graph[lead].stage.device_use;
  for (const size_t node : job.nodes) job.device_use = combined(job.device_use, graph[node].stage.device_use);
  return job;
}

std::vector<Job> form_jobs(const Graph& graph, const std::vector<size_t>& pending, const Context& context) {
  std::map<std::string, std::vector<size_t>> by_first_step;
  for (const size_t node : pending) {
    if (!graph[node].pass.empty()) by_first_step[graph[node].pass.front()].push_back(node);
  }
  std::vector<Job> jobs;
  std::map<size_t, size_t> job_of;
  for (const size_t node : pending) {
    if (job_of.contains(node)) continue;
    auto& siblings = by_first_step[graph[node].pass.empty() ? "" : graph[node].pass.front()];
    jobs.push_back(form_job(graph, node, siblings, context));
    for (const size_t member : jobs.back().nodes) job_of[member] = jobs.size() - 1;
    std::erase_if(siblings, [&](size_t sibling) { return job_of.contains(sibling); });
  }

  // A shared pass may need a dictionary that comes later in the graph than its first stage.
  std::vector<Job> ordered;
  std::vector<bool> placed(jobs.size());
  const std::function<void(size_t)> place = [&](size_t job) {
    if (placed[job]) return;
    placed[job] = true;
    for (const size_t node : jobs[job].nodes) {
      for (const size_t input : graph[node].inputs) {
        if (job_of.contains(input)) place(job_of[input]);
      }
    }
    ordered.push_back(jobs[job]);
  };
  for (size_t job = 0; job < jobs.size(); ++job) place(job);
  return ordered;
}

std::optional<Failure> attempt(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const InputError& error) {
    return Failure{error.what(), true};
  } catch (const std::bad_alloc&) {
    return Failure{"out of memory: lower layer.N.features or data.train_per_class"};
  } catch (const std::exception& error) {
    return Failure{error.what()};
  }
}

}  // namespace nomp::detail

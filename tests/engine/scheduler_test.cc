#include "harness/engine/scheduler.h"

#include "harness/spec/schema.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

/// Two goals of one cheap stage each, which need no images.
struct TwoGoals {
  TwoGoals() {
    for (const int seed : {1, 2}) {
      Settings cell;
      cell.set("kind", "theorem").set("theorem.prime", 7).set("theorem.trials", 2).set("seed", seed);
      goals.push_back(resolve(cell).experiment->plan(graph, {}));
    }
  }

  void run(const std::function<void(size_t)>& reached, Progress& progress) {
    run_locally(graph, goals, {cache, data, UINT64_MAX},
                {reached, [&](size_t goal, const Failure& failure) { failures[goal] = failure.message; }}, progress);
  }

  TemporaryFolder folder;
  Cache cache{folder.path()};
  DataLoader data{folder.path()};
  Graph graph;
  std::vector<Goal> goals;
  std::map<size_t, std::string> failures;
};

TEST_CASE_FIXTURE(TwoGoals, "scheduler: a later stack of a vote waits for an earlier one, even for its passes") {
  Node later = graph[0];
  Node pass = graph[1];
  later.stack = 1;
  pass.pass = {"images"};
  later.estimate.width = pass.estimate.width = SIZE_MAX;
  graph = Graph();
  goals = {{graph.add(later)}, {graph.add(pass)}};
  std::vector<size_t> order;
  Progress silent;
  run([&](size_t goal) { order.push_back(goal); }, silent);
  CHECK(order == std::vector<size_t>{1, 0});
}

TEST_CASE_FIXTURE(TwoGoals, "scheduler: a result that is evicted just before it is read is computed again") {
  int losses = 1;
  SUBCASE("once") {}
  SUBCASE("but not for ever") { losses = 100; }
  const bool recovers = losses == 1;
  std::set<size_t> read;
  Progress silent;
  run(
      [&](size_t goal) {
        const Key& key = goals[goal].front();
        if (goal == 0 && losses-- > 0) fs::remove(folder / "entries" / key);
        if (!cache.open(key)) throw LostInput(key);
        read.insert(goal);
      },
      silent);
  CHECK(read.contains(1));
  CHECK(read.contains(0) == recovers);
  CHECK(failures.empty() == recovers);
  if (!recovers) CHECK_MENTIONS(failures[0], "the cache keeps losing");
}

TEST_CASE_FIXTURE(TwoGoals,
                  "scheduler: a stage that another run holds is waited for, and taken over if that run dies") {
  struct OtherRun final : Progress {
    std::optional<FileLock> claim;
    void forecast(std::string_view doing, double /*seconds_left*/) override {
      if (doing.starts_with("waiting for another run")) claim.reset();
    }
  } other;
  other.claim = cache.try_claim(goals[0].front());
  std::vector<size_t> order;
  run([&](size_t goal) { order.push_back(goal); }, other);
  CHECK(order == std::vector<size_t>{1, 0});
  CHECK(failures.empty());
}

TEST_CASE_FIXTURE(TwoGoals, "scheduler: what is needed may exceed the cache's limit, but only until the run ends") {
  cache = Cache(folder.path(), 1);
  Progress silent;
  size_t read = 0;
  run([&](size_t goal) { read += cache.open(goals[goal].front()) ? 1 : 0; }, silent);
  CHECK(read == 2);
  CHECK(cache.list().empty());
}

}  // namespace
}  // namespace nomp::detail

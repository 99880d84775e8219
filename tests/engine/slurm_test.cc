#include <algorithm>

#include "harness/engine/slurm/job_file.h"
#include "harness/engine/slurm/slurm_folder.h"
#include "harness/engine/slurm/slurm_options.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

using Indices = std::set<size_t>;
using Words = std::vector<std::string>;

struct Plan {
  TemporaryFolder folder;
  Cache cache{folder / "cache"};
  DataLoader data{folder / "datasets"};
  Context context{cache, data, UINT64_MAX};
  Graph graph;

  Key add(const std::string& kind, const std::vector<Key>& inputs = {}, const Words& pass = {}) {
    return graph.add(
        {.stage = {.kind = kind, .settings = Settings().set("number", graph.size()), .inputs = inputs}, .pass = pass});
  }
  std::vector<JobArray> arrays(const std::vector<Goal>& goals, const Indices& done = {},
                               const std::map<size_t, std::string>& queued = {}) const {
    return form_arrays(graph, goals, [&](size_t node) { return done.contains(node); }, queued, context);
  }
  ArrayFolder write(const JobArray& array) const { return ArrayFolder::create(graph, array, context, "nomp"); }
};

TEST_CASE_FIXTURE(Plan, "slurm: a cell's shards form one array, between their dictionary and their classifier") {
  const Key dictionary = add("dictionary");
  const Key first = add("features", {dictionary});
  const Goal goal{add("classifier", {first, add("features", {dictionary})})};

  const auto all = arrays({goal});
  REQUIRE(all.size() == 3);
  CHECK(all[0].after.empty());
  CHECK(all[1].kind == "features");
  CHECK(all[1].tasks.size() == 2);
  CHECK(all[1].after == Indices{0});
  CHECK(all[2].after == Indices{1});

  const auto rest = arrays({goal}, {graph.index_of(dictionary)}, {{graph.index_of(first), "17"}});
  REQUIRE(rest.size() == 2);
  CHECK(rest[0].tasks.size() == 1);
  CHECK(rest[0].after.empty());
  CHECK(rest[1].after == Indices{0});
  CHECK(rest[1].after_queued == std::set<std::string>{"17"});
}

TEST_CASE_FIXTURE(Plan, "slurm: jobs of different cells share no array") {
  const Key whitening = add("whitening");
  const auto all = arrays({{add("dictionary", {whitening})}, {add("dictionary", {whitening})}});
  REQUIRE(all.size() == 3);
  CHECK(all[1].after == Indices{0});
  CHECK(all[2].after == Indices{0});
}

TEST_CASE_FIXTURE(Plan, "slurm: a shared pass is one task, which waits for the dictionaries of all its stages") {
  const auto all =
      arrays({{add("features", {add("dictionary")}, {"shard"})}, {add("features", {add("dictionary")}, {"shard"})}});
  REQUIRE(all.size() == 3);
  REQUIRE(all[2].tasks.size() == 1);
  CHECK(all[2].tasks[0].nodes.size() == 2);
  CHECK(all[2].after == Indices{0, 1});
}

TEST_CASE_FIXTURE(Plan, "jobs: a pass is paid for once, and so is the work that its stages share") {
  for (const char* codes : {"nomp", "omp", "nomp"}) {
    graph.add({.stage = {.kind = "features", .settings = Settings().set("number", graph.size())},
               .estimate = {.seconds = 10, .pass_seconds = 1},
               .pass = {"shard"},
               .shared_work = codes});
  }
  CHECK(form_job(graph, 0, {1, 2}, context).estimate.seconds == 21);
}

TEST_CASE_FIXTURE(Plan, "jobs: a pass takes on only the stages whose shards all fit into the cache together") {
  const double fifth = static_cast<double>(cache.limit()) / 5;
  for (size_t number = 0; number < 4; ++number) {
    graph.add({.stage = {.kind = "features", .settings = Settings().set("number", number)},
               .estimate = {.disk = fifth / 1000, .all_shards_disk = fifth},
               .pass = {"shard"}});
  }
  CHECK(form_job(graph, 0, {1, 2, 3}, context).nodes == std::vector<size_t>{0, 1});
}

TEST_CASE_FIXTURE(Plan, "slurm: too many tasks for one array fill another") {
  std::vector<Key> shards(kMostTasksPerArray + 1);
  std::ranges::generate(shards, [&] { return add("features"); });
  const auto all = arrays({{add("classifier", shards)}});
  REQUIRE(all.size() == 3);
  CHECK(all[0].tasks.size() == kMostTasksPerArray);
  CHECK(all[1].tasks.size() == 1);
  CHECK(all[2].after == Indices{0, 1});
}

TEST_CASE_FIXTURE(Plan, "slurm: a task skips what is cached, and a damaged job file is refused") {
  const Key key = add("dictionary");
  const fs::path job = write(arrays({{key}}).front()).job_file(0);
  cache.store(key, {}, "atoms");
  CHECK(outcome_of(job) == Outcome::kUnknown);
  run_job_file(job, context);
  CHECK(outcome_of(job) == Outcome::kDone);
  CHECK(cache.open(key)->payload == "atoms");

  write_file(job, read_file(job) + "x");
  CHECK_MENTIONS(refusal([&] { run_job_file(job, context); }), "damaged");
}

TEST_CASE_FIXTURE(Plan, "slurm: an array leases its entries until its last task is done") {
  const Key input = add("dictionary");
  const Goal goal{add("features", {input}), add("features", {input})};
  const ArrayFolder array = write(arrays({goal}).back());
  for (size_t task = 0; task < goal.size(); ++task) {
    CHECK(cache.leased() == std::set{input, goal[0], goal[1]});
    cache.store(array.keys(task).at(0), {}, "shard");
    run_job_file(array.job_file(task), context);
    array.end_lease_if_done(cache);
  }
  CHECK(cache.leased().empty());
}

TEST_CASE("slurm: options are read as people type them") {
  CHECK(read_sbatch_options({"--partition=a", "--time 10", "account=b", " qos = c ", "-p d", "-t5", "--exclusive",
                             "--comment=e f=g", "--wait-all-nodes=1"}) ==
        Words{"--partition=a", "--time=10", "--account=b", "--qos=c", "-pd", "-t5", "--exclusive", "--comment=e f=g",
              "--wait-all-nodes=1"});
  for (const char* typed : {"--dependency=singleton", "dependency x", "--dep=x", "-d x"})
    CHECK_MENTIONS(refusal([&] { read_sbatch_options({typed}); }), "--dependency");
  for (const char* typed : {"", "--", "10"})
    CHECK_MENTIONS(refusal([&] { read_sbatch_options({typed}); }), "not an option");
}

TEST_CASE("slurm: a request fits the largest task, unless the user says otherwise") {
  constexpr uint64_t kGigabyte = uint64_t{1} << 30;
  const std::vector<Job> tasks{{{}, {.memory = kGigabyte, .width = 1}}, {{}, {.memory = 1, .width = 1}}};
  CHECK(resource_options(tasks, {}, UINT64_MAX) == Words{"--cpus-per-task=1", "--mem=2048M"});
  CHECK(resource_options(tasks, {.threads = 32}, kGigabyte) == Words{"--cpus-per-task=32", "--mem=1024M"});
  CHECK(resource_options(tasks, {.sbatch = {"--mem-per-cpu=1G"}}, UINT64_MAX) ==
        Words{"--cpus-per-task=1", "--mem-per-cpu=1G"});
}

TEST_CASE("slurm: only tasks that use the device ask for a GPU, and the user's request replaces ours") {
  const auto gpus = [](DeviceUse use, const Words& given) {
    const Words words = resource_options({{{}, {}, use}}, {.sbatch = given, .needs_gpu = true}, UINT64_MAX);
    return Words(words.begin() + 2, words.end());
  };
  CHECK(gpus(DeviceUse::kAll, {}) == Words{"--gres=gpu:1"});
  CHECK(gpus(DeviceUse::kPart, {"--gpus=h100:1"}) == Words{"--gpus=h100:1"});
  CHECK(gpus(DeviceUse::kNone, {"--gres=gpu:a100:1", "--time=9"}) == Words{"--time=9"});
}

}  // namespace
}  // namespace nomp::detail

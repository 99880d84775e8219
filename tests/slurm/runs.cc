#include <csignal>

#include "nomp/base/random.h"
#include "slurm/cluster.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

/// A whitening, and for each row a dictionary, its picture, two shards and two classifiers.
constexpr size_t kTasks = 13;
constexpr const char* kHold = "--slurm-option=--hold";

TEST_CASE_FIXTURE(Cluster, "Slurm gives the table of a local run, with the user's options and an awkward path") {
  const std::string cache = R"(it's a "cache" 100%a %j $HOME)";
  const Words options{"--cache",        cache,           "--threads=2",
                      "--slurm-option", "--time 10",     "--slurm-option=partition=other",
                      "--slurm-option", "--comment=a b", "--slurm-option=--mem-per-cpu=700M"};
  run(0, options);
  check_table();
  check_nothing_is_left(cache);
  CHECK(tasks("%P|%l|%k|%m|%c|%T") == Words(kTasks, "other|10:00|a b|700M|2|COMPLETED"));

  run(0, options);
  CHECK(tasks("%i").size() == kTasks);
}

TEST_CASE_FIXTURE(Cluster, "With a device, the stages that use it ask for a GPU") {
  // This cluster has no GPU to give, so the request is turned into a comment.
  intercept("sbatch",
            R"(for word; do shift; [ "$word" = --gres=gpu:1 ] && word=--comment=gpu; set -- "$@" "$word"; done)");
  run(0, {"--device", "opencl:0"});
  check_table();
  const Words all = tasks("%j %k");
  CHECK(all.size() == kTasks);
  for (const std::string& task : all)
    CHECK(task.ends_with(" gpu") == !(task.starts_with("nomp-whitening") || task.starts_with("nomp-atoms")));
}

TEST_CASE_FIXTURE(Cluster, "A vote on Slurm gives the table of a local run, and leaves no ballots") {
  write("tiny.toml", "vote = 2" + std::string(kSpec.substr(0, kSpec.find("[[row]]"))));
  CHECK_MENTIONS(run(0), "stack 2 of 2 is done");
  check_table();
  check_nothing_is_left();
  CHECK(!fs::exists(path() / "out/tiny/ballots"));
}

TEST_CASE_FIXTURE(Cluster, "A submitter that is killed twenty times submits each task once") {
  // Most kills then leave an sbatch on its way, as they would on a busy cluster.
  intercept("sbatch", "sleep 0.3");
  Random random(1, "kills");
  for (int kills = 0; kills < 20; ++kills) {
    Process submitter(submission(), path());
    std::this_thread::sleep_for(std::chrono::milliseconds(random.below(400)));
    submitter.signal(SIGKILL);
    const int status = submitter.wait().status;
    CHECK((status == 128 + SIGKILL || (status == 0 && kills >= 15)));
  }
  run(0);
  check_table();
  check_nothing_is_left();
  CHECK(tasks("%T") == Words(kTasks, "COMPLETED"));
}

TEST_CASE_FIXTURE(Cluster, "Ctrl-C detaches, and the next run attaches even if squeue stumbles") {
  Process submitter(submission({kHold}), path());
  await([&] { return queued().size() == kTasks; });
  submitter.signal(SIGINT);
  CHECK_MENTIONS(finish(submitter.wait(), 130), "attaches");

  intercept("squeue", "echo >>calls; case $(wc -l <calls) in 1|4) echo 'timed out' >&2; exit 1;; esac");
  Process again(submission(), path());
  await([&] { return fs::exists(path() / "calls") && read("calls").size() > 4; });
  release();
  const std::string said = finish(again.wait(), 0);
  CHECK_MENTIONS(said, "Attached");
  CHECK_MENTIONS(said, "timed out");
  CHECK(tasks("%T") == Words(kTasks, "COMPLETED"));
  check_table();
}

TEST_CASE_FIXTURE(Cluster, "The command that Ctrl-C prints cancels the jobs") {
  Process submitter(submission({kHold}), path());
  await([&] { return queued().size() == kTasks; });
  submitter.signal(SIGINT);
  finish(run_program({"sh", "-c", split(trim(submitter.wait().err), '\n').back()}), 0);
  CHECK(queued().empty());
}

TEST_CASE_FIXTURE(Cluster, "A cancelled task fails its own cell only, even if another shares a pass with it") {
  write("tiny.toml", std::string(kSpec.substr(0, kSpec.find("[[row]]"))) + R"(
layer.2 = { features = 16, samples = 500, rounds = 2, sparsity = 3 }
row = [{ label = "One layer", depth = 1 }, { label = "Two layers" }])");
  // Only the second layer's dictionary is held.
  intercept("sbatch", R"(case "$*" in *nomp-dictionary*) mkdir first 2>/dev/null || set -- --hold "$@";; esac)");
  Process submitter(submission(), path());
  await([&] { return tasks("%i").size() == 10; });
  const Words reasons = tasks("%r");
  const std::string dictionary = tasks("%i").at(std::ranges::find(reasons, "JobHeldUser") - reasons.begin());
  finish(run_program({"scancel", dictionary}), 0);
  const std::string said = finish(submitter.wait(), 3);
  CHECK_MENTIONS(said, "failed: layer 2 dictionary: Slurm task " + dictionary + " was cancelled");
  CHECK_MENTIONS(said, "submitting again");
  CHECK_MENTIONS(said, "1 of 2 cells failed");
  check_nothing_is_left();

  fs::remove(path() / "bin/sbatch");
  CHECK_MENTIONS(run(0), "Submitted 5 tasks");
  check_table();
}

TEST_CASE_FIXTURE(Cluster, "A failed task is reported with its log, which stays until its stage succeeds") {
  write("tiny.toml", std::string(kSpec) + "data.name = \"cifar100\"\nprotocol.labels_per_class = 1\n");
  write_cifar100(path() / "datasets", 2, 1);
  Process submitter(submission({kHold}), path());
  await([&] { return queued().size() == 14; });
  write_cifar100(path() / "datasets", 2, 1, 2);
  release();
  const std::string said = finish(submitter.wait(), 3);
  CHECK_MENTIONS(said, "\"OMP\": failed: whitening: Slurm task");
  CHECK_MENTIONS(said, "images have changed");
  CHECK_MENTIONS(said, "1 of 2 cells failed");
  CHECK(queued().empty());
  const size_t start = said.find((path() / "cache/slurm").string());
  REQUIRE(start != std::string::npos);
  CHECK_MENTIONS(read_file(said.substr(start, said.find(',', start) - start)), "images have changed");

  write_cifar100(path() / "datasets", 2, 1);
  CHECK_MENTIONS(run(0), "Submitted 7 tasks");
  check_table();
  check_nothing_is_left();
}

TEST_CASE_FIXTURE(Cluster, "Damaged inputs are computed again") {
  finish(nomp({"run", "tiny.toml", "--set", "classifier.c=2"}), 0);
  for (const fs::path& entry : list_folder(path() / "cache/entries")) {
    if (entry.filename().string().starts_with("features")) write_file(entry, read_file(entry) + "x");
  }
  CHECK_MENTIONS(run(0), "submitting again");
  check_table();
  check_nothing_is_left();
}

TEST_CASE_FIXTURE(Cluster, "A task that is pre-empted, or whose node fails, is submitted again") {
  // The first submission's whitening lasts until it is ended.
  intercept(
      "sbatch",
      R"(case "$*" in *nomp-whitening*) for script; do :; done; mkdir first 2>/dev/null && sed -i '2i sleep 60' "$script";; esac)");
  Process submitter(submission({"--slurm-option=--no-requeue"}), path());
  await([&] { return queued().size() == kTasks && !tasks("%i", "running").empty(); });
  std::string ending = "PREEMPTED";
  SUBCASE("pre-empted") {
    finish(run_program({"sbatch", "--partition=urgent", "--cpus-per-task=16", "--output=/dev/null", "--wrap=true"}), 0);
  }
  SUBCASE("its node fails") {
    ending = "NODE_FAIL";
    finish(run_program({"scontrol", "update", "nodename=localhost", "state=down", "reason=test"}), 0);
    finish(run_program({"scontrol", "update", "nodename=localhost", "state=resume"}), 0);
  }
  CHECK_MENTIONS(finish(submitter.wait(), 0), "submitting again");
  CHECK(tasks("%T").front() == ending);
  check_table();
}

TEST_CASE_FIXTURE(Cluster, "A job that will never start is cancelled, with Slurm's reason") {
  CHECK_MENTIONS(run(2, {"--slurm-option=--partition=short", "--slurm-option=--time=10"}),
                 "Slurm's reason: PartitionTimeLimit");
  await([&] { return queued().empty(); });
}

TEST_CASE_FIXTURE(Cluster, "Results that appear late are waited for, and the user's variables set no reserved option") {
  // The classifiers' results are hidden until two seconds after the last task has ended.
  intercept("squeue", R"sh(mkdir -p hidden
[ -e shown ] || {
  left=$(PATH=${PATH#*:} squeue -h)
  mv cache/entries/classifier-* hidden 2>/dev/null
  [ -n "$left" ] || [ -z "$(ls hidden)" ] || { touch shown; (sleep 2; mv hidden/* cache/entries) & }
})sh");
  Words words = submission();
  words.insert(words.begin() + 1,
               {"SBATCH_WAIT=1", "SBATCH_CLUSTERS=elsewhere", "SBATCH_ERROR=/dev/full", "SBATCH_ARRAY_INX=7"});
  CHECK(finish(run_program(words, path()), 0).find("again") == std::string::npos);
  CHECK(fs::exists(path() / "shown"));
  CHECK(tasks("%T") == Words(kTasks, "COMPLETED"));
  check_table();
}

TEST_CASE_FIXTURE(Cluster, "An sbatch that refuses leaves nothing queued") {
  CHECK_MENTIONS(run(2, {"--slurm-option=--partition=nowhere"}), "nowhere");
  intercept("sbatch", R"(case "$*" in *nomp-classifier*) echo 'over your quota' >&2; exit 1;; esac)");
  CHECK_MENTIONS(run(3, {kHold}), "over your quota");
  CHECK(!tasks("%i", "cancelled").empty());
  check_nothing_is_left();
}

TEST_CASE_FIXTURE(Cluster, "A reserved option, an unusable cache and a missing sbatch are refused before any work") {
  CHECK_MENTIONS(run(2, {"--slurm-option=--array=1-5"}), "--array");
  CHECK_MENTIONS(run(2, {"--cache", "a\\b"}), "backslash");
  CHECK_MENTIONS(finish(run_program({"env", "PATH=" + path().string(), NOMP_PROGRAM, "run", "tiny.toml", "--slurm",
                                     "--cache", "cache"},
                                    path()),
                        2),
                 "sbatch");
  CHECK(!fs::exists(path() / "out"));
}

}  // namespace
}  // namespace nomp::detail

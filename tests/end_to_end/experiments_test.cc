// Each data set, protocol and kind of experiment, through the real program.
#include <fmt/core.h>

#include "end_to_end/lab.h"
#include "harness/results/verdict.h"
#include "harness/spec/tabulate.h"

namespace nomp::detail {
namespace {

std::string paper_spec(const std::string& name) { return fs::path(NOMP_SOURCE) / "experiments/paper" / name; }

TEST_CASE_FIXTURE(Lab, "experiments: mirror images, a pyramid, a power and each protocol learn the classes") {
  write_spec(R"(row = [
  { label = "Plain" },
  { label = "Mirror", data.mirror = true },
  { label = "Averaged", data.mirror = "average" },
  { label = "Averaged folds", data.mirror = "average", protocol.folds = 2 },
  { label = "Pyramid", layer.1.grid = [1, 2, 3] },
  { label = "Power", classifier.power = 0.5 },
  { label = "Folds", protocol.folds = 3 },
  { label = "Few labels", protocol = { labels_per_class = 5, repeats = 4 } },
])");
  run();
  std::vector<size_t> repeats;
  for (const CellResult& cell : load_results(path() / "out/spec").cells) {
    const Record& record = cell.record.value();
    CAPTURE(record.row);
    // Chance is 10.
    CHECK(record.value > 30);
    CHECK(record.spread.has_value() == (record.n > 1));
    repeats.push_back(record.n);
  }
  CHECK(repeats == std::vector<size_t>{1, 1, 1, 2, 1, 1, 3, 4});
  std::set<std::string> scores;
  for (const auto& [key, payload] : payloads()) {
    if (kind_of(key) == "classifier") scores.insert(payload);
  }
  CHECK(scores.size() == 14);
}

TEST_CASE_FIXTURE(Lab, "experiments: a validation split is the first fold of the cross-validation that follows it") {
  const auto values = [&] {
    return load_results(path() / "out/spec").cells[0].record.value().details.numbers("values");
  };
  write_spec("protocol = { folds = 3, scored_folds = 1 }");
  CHECK(computed_by().at("classifier") == 1);
  const std::vector<double> split = values();
  write_spec("protocol.folds = 3");
  CHECK(computed_by() == Counts{{"classifier", 2}});
  CHECK(split == std::vector{values().at(0)});
}

TEST_CASE_FIXTURE(Lab, "experiments: rows that share a pass, or their codes, get what each would alone") {
  write_spec(R"(row = [
  { label = "Plain" },
  { label = "Finer", layer.1.grid = 3 },
  { label = "Sparser", layer.1 = { grid = 3, sparsity = 1 } },
])");
  run();
  const auto together = payloads();
  forget();
  for (const char* row : {"Sparser", "Finer", "Plain"}) run({"--row", row});
  CHECK(payloads() == together);
}

TEST_CASE_FIXTURE(Lab, "experiments: CIFAR-100 has a hundred classes") {
  write_cifar100(path() / "datasets", 3, 1);
  write_spec("data.name = 'cifar100'\nlayer.1.pooling = 'mean'");
  run();
  const Record record = load_results(path() / "out/spec").cells[0].record.value();
  CHECK(record.details.numbers("class_accuracy").size() == 100);
  CHECK(record.value > 5);
}

TEST_CASE_FIXTURE(Lab, "experiments: Table 7 runs at its real geometry, and is reduced on other images") {
  write_stl10(path() / "datasets", 4, 2, 20, 3);
  Words flags{"--name", "spec", "--set", "classifier.c=1"};
  for (const std::string layer : {"layer.1.", "layer.2.", "layer.3."}) {
    for (const char* setting : {"features=24", "sparsity=3", "rounds=2", "pooling=mean"})
      flags.insert(flags.end(), {"--set", layer + setting});
    flags.insert(flags.end(), {"--set", layer + (layer == "layer.1." ? "samples=1000" : "samples=100")});
  }
  run(flags, 0, paper_spec("table7.toml"));
  const Results results = load_results(path() / "out/spec");
  CHECK(count_cells(results, Verdict::kReduced) == 7);
  CHECK(count_cells(results, Verdict::kQuoted) == 3);
  for (size_t cell = 0; cell < 7; ++cell) {
    const Record& record = results.cells[cell].record.value();
    CAPTURE(record.row);
    CHECK(!record.full_data);
    CHECK(record.n == 10);
    CHECK(record.value > 25);
    CHECK(record.data.has("fingerprint.unlabeled"));
  }
  CHECK(results.cells[6].record.value().details.numbers("chosen_c").size() == 70);
}

TEST_CASE_FIXTURE(Lab, "experiments: Table 7 from the labelled images alone is never the paper's protocol") {
  const Study study = tabulate(read_spec(paper_spec("table7-labelled.toml")), {}).study;
  CHECK(std::ranges::count(study.cells, true, &Cell::overridden) == 7);

  write_stl10(path() / "datasets", 4, 2, 20, 3);
  write_spec("data = { name = 'stl10', size = 16, unlabeled = 0 }\nprotocol.folds = 'official'");
  run();
  CHECK(!load_results(path() / "out/spec").cells[0].record.value().data.has("fingerprint.unlabeled"));
  fs::remove(path() / "datasets/stl10_binary/unlabeled_X.bin");
  write_spec("data = { name = 'stl10', size = 16 }\nprotocol.folds = 'official'");
  CHECK(computed_by().empty());
}

TEST_CASE_FIXTURE(Lab, "experiments: without its images Table 7 is not run, and says how to run it") {
  const Finished finished = run({"--skip-missing"}, 0, paper_spec("table7.toml"));
  CHECK(count_cells(load_results(path() / "out/table7"), Verdict::kNotRun) == 7);
  CHECK_MENTIONS(finished.out, "nomp run table7.toml");
  CHECK_MENTIONS(table("table7"), "nomp data fetch stl10");
}

TEST_CASE_FIXTURE(Lab, "experiments: noise, rotation and coding measure what they say") {
  write_spec(R"(noise = { patches = 200, copies = 2 }
coding.patches = 200
row = [
  { label = "Quiet", kind = "noise", noise.snr = 40 },
  { label = "Loud", kind = "noise", noise.snr = -5 },
  { label = "Still", kind = "rotation", rotation.angle = 0 },
  { label = "Turned", kind = "rotation", rotation.angle = 0.25 },
  { label = "Nonzeros", kind = "coding", measure = "nonzeros" },
])");
  run();
  std::vector<double> values;
  for (const CellResult& cell : load_results(path() / "out/spec").cells) values.push_back(cell.record.value().value);
  CHECK(values[0] < values[1]);
  CHECK(values[2] == doctest::Approx(1));
  CHECK(values[3] < 0.9);
  CHECK(values[4] > 1);
  CHECK(values[4] <= 4);
}

TEST_CASE_FIXTURE(Lab, "experiments: a solver that stops short is counted in the record, the caption and a model") {
  write_spec("layer.1.encoder = 'lasso'");
  const auto details = [&] { return load_results(path() / "out/spec").cells[0].record.value().details; };
  run();
  CHECK(!details().has("unconverged"));
  const Words hurried{"--set", "layer.1.solver_iterations=1", "--set", "layer.1.penalty=0.01"};
  Words flags = hurried;
  flags.insert(flags.end(), {"--name", "spec"});
  CHECK_MENTIONS(run(flags).out, "stopped short of its tolerance");
  Words train{"train", "spec.toml", "--out", "a.model"};
  train.insert(train.end(), hurried.begin(), hurried.end());
  CHECK_MENTIONS(nomp(train).err, fmt::format("on {} problems", details().count("unconverged")));
}

TEST_CASE_FIXTURE(Lab, "experiments: a learner's record has each round's objective") {
  write_spec("kind = 'learning'\nlayer.1.dictionary = 'ksvd'");
  run();
  const auto objective = load_results(path() / "out/spec").cells[0].record.value().details.numbers("objective");
  REQUIRE(objective.size() == 3);
  CHECK(objective[2] < objective[0]);
}

TEST_CASE_FIXTURE(Lab, "experiments: a learner that does not fit its layer is refused before any work") {
  for (const auto& [settings, cause] : std::vector<std::pair<std::string, std::string>>{
           {"layer.1 = { dictionary = 'pca', features = 400 }", "200 atoms"},
           {"layer.1.dictionary = 'tight-frame'", "16 atoms"},
           {"layer.1 = { dictionary = 'topographic', features = 40 }", "grid"},
           {"layer.1 = { dictionary = 'autoencoder', learn_on = 'split' }", "no nonnegative form"},
           {"layer.1 = { dictionary = 'ksvd', learn_encoder = 'omp' }", "which is signed"},
           {"layer.1 = { dictionary = 'online', learn_encoder = 'nomp', ridge = 0.1 }", "without a penalty"},
           {"layer.1 = { dictionary = 'online', learn_penalty = -1 }", "learn_penalty is -1"},
           {"layer.1 = { encoder = 'lasso', solver_tolerance = 1 }", "solver_tolerance is 1"},
           {"layer.1 = { encoder = 'lasso', solver_iterations = 3000000000 }", "at most"},
           {"depth = 2\nlayer.2.dictionary = 'er-spud'", "square dictionaries only"}}) {
    write_spec(settings);
    CHECK_MENTIONS(run({}, 2).err, cause);
    CHECK(entries().empty());
  }
}

TEST_CASE_FIXTURE(Lab,
                  "experiments: a higher layer's default threshold lets features through, and a dead layer is named") {
  write_spec("depth = 2\nlayer.2.encoder = 'hard-threshold'");
  run();
  CHECK_MENTIONS(run({"--set", "layer.2.penalty=1"}, 2).err, "lower layer.2.penalty");
}

TEST_CASE_FIXTURE(Lab, "experiments: a shipped spec is found by name, but never in place of the user's own") {
  CHECK_MENTIONS(run({"--dry-run"}, 0, "paper/theorem1").out, "theorem1.toml");
  CHECK_MENTIONS(run({}, 2, "paper/tabel4").err, "paper/table4");
  write("demo.toml", "extends = 'base.toml'");
  run({}, 0, "demo");
  CHECK(load_results(path() / "out/demo").study.cells.size() == 1);
}

}  // namespace
}  // namespace nomp::detail

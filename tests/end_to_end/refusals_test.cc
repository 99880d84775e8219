// What cannot run is refused before any work.
#include "end_to_end/lab.h"

namespace nomp::detail {
namespace {

TEST_CASE_FIXTURE(Lab, "refusals: a spec that does not fit its data leaves nothing behind") {
  const std::vector<std::pair<std::string, Words>> misfits{
      {"layer.1.sparsty = 20", {"spec.toml:2: unknown key layer.1.sparsty"}},
      {"layer.4.features = 8", {"spec.toml:2: layer.4.features is 8, but layer.3 is not declared"}},
      {"layer.1.patch = 33", {"spec.toml:2: layer.1.patch is 33, but its map is only 32 × 32", "images: 32 × 32 × 3"}},
      {"depth = 2\nlayer.2.patch = 8",
       {"spec.toml:3: layer.2.patch is 8", "layer 1: reads 32 × 32 × 3, gives 14 × 14 × 32",
        "layer 2: reads 7 × 7 × 32, where no patch fits"}},
      {"depth = 2\nlayer.2.grid = [1, 7]",
       {"spec.toml:3: layer.2.grid is 7, but its map is only 6 × 6", "layer 2: reads 7 × 7 × 32, gives 6 × 6 × 32"}},
      {"depth = 16", {"spec.toml: layer.4.patch is 2", "layer 4: reads 1 × 1 × 6400, where no patch fits"}},
      {"layer.1.sparsity = 33", {"spec.toml:2: layer.1.sparsity is 33, but the dictionary has only 32 atoms"}},
      {"layer.1 = { encoder = 'omp', sparsity = 17 }", {"has only 16 atoms"}},
      {"layer.1 = { encoder = 'omp', features = 33 }", {"layer.1.features is 33, but must be even"}},
      {"layer.1.samples = 31", {"too few to learn 32 atoms"}},
      {"classifier.layers = [2]", {"is [2], but the depth is 1"}},
      {"protocol.labels_per_class = 11", {"spec.toml:2: protocol.labels_per_class is 11", "has only 10 images"}},
      {"protocol = { folds = 2, labels_per_class = 6 }", {"has only 5 images"}},
      {"protocol.folds = 11", {"spec.toml:2: protocol.folds is 11", "has only 10 training images"}},
      {"protocol = { folds = 3, scored_folds = 4 }", {"protocol.scored_folds is 4", "only 3 folds"}},
      {"protocol.folds = 'official'", {"the data has no folds of its own"}},
      {"data.train_per_class = 11", {"spec.toml:2: data.train_per_class is 11, but this copy has only 10"}},
      {"kind = 'theorem'\ntheorem.prime = 4", {"spec.toml:3: theorem.prime is 4, but must be a prime number"}}};
  for (const auto& misfit : misfits) {
    write_spec(misfit.first);
    const Finished finished = run({}, 2);
    for (const std::string& part : misfit.second) CHECK_MENTIONS(finished.err, part);
    CHECK(finished.out.empty());
  }
  CHECK(!fs::exists(path() / "cache"));
  CHECK(!fs::exists(path() / "out"));
}

TEST_CASE_FIXTURE(Lab, "refusals: every cell that does not fit is named") {
  write_spec("row = [{ label = 'A', layer.1.patch = 33 }, { label = 'B' }, { label = 'C', protocol.folds = 11 }]");
  const std::string said = run({}, 2).err;
  for (const char* part : {"there are 2 mistakes", "layer.1.patch is 33", "protocol.folds is 11"})
    CHECK_MENTIONS(said, part);
}

TEST_CASE_FIXTURE(Lab, "refusals: each command that needs a cell refuses a row that is only quoted") {
  for (Words words : {Words{"predictions"}, Words{"splits"}, Words{"train", "--out", "a.model"}}) {
    words.insert(words.end(), {"paper/figure5", "--row", "Spike-and-slab"});
    const Finished finished = nomp(words);
    CHECK(finished.status == 2);
    CHECK_MENTIONS(finished.err, "only quoted cells are selected");
  }
}

TEST_CASE_FIXTURE(Lab, "refusals: a shipped spec that is named without its folder is suggested with it") {
  CHECK_MENTIONS(nomp({"run", "figure5"}).err, "Did you mean paper/figure5?");
  CHECK_MENTIONS(nomp({"run", "own-image"}).err, "Did you mean own-images?");
}

TEST_CASE_FIXTURE(Lab, "refusals: each command that reads a spec refuses a setting that does nothing") {
  write_spec("row = [{ label = 'Soft', layer.1.encoder = 'threshold' }, { label = 'NOMP' }]");
  for (Words words : {Words{"run"}, Words{"splits"}, Words{"train", "--out", "a.model"}}) {
    words.insert(words.end(), {"spec.toml", "--row", "NOMP", "--set", "layer.1.penalty=1"});
    const Finished finished = nomp(words);
    CHECK(finished.status == 2);
    CHECK_MENTIONS(finished.err, "layer.1.penalty applies to no selected cell");
  }
  CHECK(!fs::exists(path() / "out"));
  CHECK_MENTIONS(run({"--set", "layer.1.penalty=1", "--dry-run"}).out, "2 cells");
}

TEST_CASE_FIXTURE(Lab, "refusals: a cell that does not fit can be left out") {
  write_spec("column = [{ label = 'Many', protocol.labels_per_class = 400 }, { label = 'All' }]");
  CHECK_MENTIONS(run({}, 2).err, "for \"Many\", protocol.labels_per_class is 400");
  run({"--column", "All"});
  CHECK_MENTIONS(table(), ",Many,,,,not run,");
  CHECK_MENTIONS(table(), "protocol.labels_per_class is 400, but the smallest class has only 10 images");
  CHECK_MENTIONS(table(), ",reduced,1,");
}

TEST_CASE_FIXTURE(Lab, "refusals: too little memory gets the estimate and the setting to lower") {
  const Finished finished = run({"--memory", "1G", "--set", "layer.1.samples=10000000"}, 2);
  CHECK_MENTIONS(finished.err, "GB of memory, but the limit is 1.0 GB: lower layer.1.samples");
  CHECK(!fs::exists(path() / "cache"));
  CHECK(!fs::exists(path() / "out"));
}

TEST_CASE_FIXTURE(Lab, "refusals: missing data gets the command that brings it, and --skip-missing runs the rest") {
  write_spec("row = [{ label = 'Here' }, { label = 'Away', data.name = 'cifar100' }]");
  CHECK_MENTIONS(run({}, 2).err, "nomp data fetch cifar100");
  CHECK(!fs::exists(path() / "out"));
  CHECK_MENTIONS(run({"--skip-missing"}).err, "LEFT OUT: every cell on cifar100");
  CHECK_MENTIONS(table(), "Away,,,,,not run,");
  CHECK_MENTIONS(table(), "nomp data fetch cifar100");
  CHECK_MENTIONS(table(), ",reduced,1,");
}

TEST_CASE_FIXTURE(Lab, "refusals: mistakes on the command line give 2") {
  write_spec(kTwoRows);
  CHECK_MENTIONS(run({"--row", "NOPM"}, 2).err, "--row NOPM matches no label. Did you mean NOMP?");
  CHECK_MENTIONS(run({"--name", "../up"}, 2).err, "cannot name a results folder");
  CHECK_MENTIONS(run({"--name", "caf\xE9"}, 2).err, "must be UTF-8");
  CHECK_MENTIONS(run({"--memory", "lots"}, 2).err, "\"lots\" is not a size");
  CHECK_MENTIONS(run({"--threads", "0"}, 2).err, "--threads");
  CHECK_MENTIONS(run({"--frobnicate"}, 2).err, "--frobnicate");
  CHECK_MENTIONS(run({"--check"}, 2).err, "nothing to check");
  CHECK_MENTIONS(run({"--pin", "--set", "seed=2"}, 2).err, "--pin records the spec as it is written");
  CHECK_MENTIONS(run({"spec.toml"}, 2).err, "would both write to");
  CHECK_MENTIONS(run({}, 2, "absent.toml").err, "cannot read absent.toml");
  CHECK(nomp({}).status == 2);
  CHECK(nomp({"--help"}).status == 0);
  CHECK(!fs::exists(path() / "out"));
}

TEST_CASE_FIXTURE(Lab, "refusals: but not of values that start with a hyphen or a bracket") {
  write_spec("row = [{ label = '[a,b]' }, { label = '-5 dB' }, { label = 'Third' }]");
  CHECK_MENTIONS(run({"--dry-run", "--row", "[a,b]", "--row", "-5 dB"}).out, "2 cells");
  CHECK_MENTIONS(run({"--set", "classifier.c=[1,2]", "--dry-run"}).out, "3 cells");
  CHECK_MENTIONS(run({"--set", "kind=noise", "--set", "noise.snr=-5", "--dry-run"}).out, "3 cells");
  CHECK_MENTIONS(run({"--dry-run", "--slurm", "--slurm-option", "--partition=long", "--slurm-option=--time=5",
                      "--slurm-option", "-A", "--slurm-option", "[x,y]"})
                     .out,
                 "3 cells");
}

}  // namespace
}  // namespace nomp::detail

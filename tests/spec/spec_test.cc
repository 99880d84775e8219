#include <fmt/core.h>

#include <algorithm>

#include "nomp/base/text.h"
#include "spec/specs.h"

namespace nomp::detail {
namespace {

using Labels = std::vector<std::string>;

constexpr std::string_view kExample = R"(title = "CIFAR-10 test accuracy by depth"
kind = "classification"            # or noise, rotation, recovery, …
seed = 1
depth = 1                          # default: every layer declared

[data]
name = "cifar10"

[layer.1]
patch = 6
features = 3200
dictionary = "kmeans"
encoder = "nomp"
sparsity = 20

[layer.2]
features = 6400

[[column]]
label = "400 per class"
protocol = { labels_per_class = 400, repeats = 10 }

[[column]]
label = "Full data"

[[row]]
label = "OMP-5, 1 layer"
layer.1 = { encoder = "omp", sparsity = 5 }
paper = [67.2, 75.2]
paper_spread = [0.3, nan]          # nan: the paper gives none

[[row]]
label = "NOMP-20, 2 layers"
depth = 2
paper = [71.3, 80.9]

[[row]]
label = "Receptive-field learning"
quoted = "Coates and Ng, 2011"     # shown, never run
paper = [70.7, 82]

[[claim]]
says = "Two layers of NOMP beat one of OMP"
rising = ["OMP-5, 1 layer", "NOMP-20, 2 layers"]
)";

TEST_CASE("spec: the example reads as the table that it describes") {
  const Study study = Specs().study(kExample);
  CHECK(study.title == "CIFAR-10 test accuracy by depth");
  CHECK(study.rows == Labels{"OMP-5, 1 layer", "NOMP-20, 2 layers", "Receptive-field learning"});
  CHECK(study.columns == Labels{"400 per class", "Full data"});
  REQUIRE(study.cells.size() == 6);

  const Cell& omp = study.cells[0];
  CHECK(omp.settings.text("layer.1.encoder") == "omp");
  CHECK(omp.settings.count("layer.1.sparsity") == 5);
  CHECK(omp.settings.count("layer.1.features") == 3200);
  CHECK(omp.settings.count("protocol.labels_per_class") == 400);
  CHECK(omp.settings.under("layer.2.").empty());
  CHECK(omp.paper == 67.2);
  CHECK(omp.paper_spread == 0.3);
  CHECK(omp.tolerance == 1.0);
  CHECK(!omp.overridden);

  const Cell& deep = study.cells[3];
  CHECK(deep.settings.count("layer.2.features") == 6400);
  CHECK(deep.settings.count("layer.2.patch") == 2);
  CHECK(deep.settings.under("protocol.").empty());
  CHECK(deep.paper == 80.9);
  CHECK(!study.cells[1].paper_spread);

  CHECK(study.cells[5].quoted == "Coates and Ng, 2011");
  CHECK(study.cells[5].paper == 82.0);
  CHECK(study.cells[5].settings.empty());
  REQUIRE(study.claims.size() == 1);
  CHECK(study.claims[0].labels == Labels{"OMP-5, 1 layer", "NOMP-20, 2 layers"});
}

TEST_CASE("spec: a byte-order mark, CRLF and capitals in a name change nothing") {
  const Specs specs;
  const Settings plain = specs.first_cell(kExample);
  CHECK(specs.first_cell("\xEF\xBB\xBF" + join(split(kExample, '\n'), "\r\n")) == plain);
  CHECK(specs.first_cell("data.name = 'CIFAR-10'\nlayer.1.encoder = 'NOMP'") == specs.first_cell(on_cifar()));
}

TEST_CASE("spec: parent, spec, column, row, quick, --set and --sweep each override all before") {
  const Specs specs;
  specs.write("parent.toml", on_cifar("layer.1 = { patch = 1, stride = 1, rounds = 1, samples = 1, sparsity = 1 }\n"
                                      "seed = 1\nvote = 1\nclassifier.c = [1, 2, 3]"));
  const Settings cell = specs.first_cell(R"(
extends = "parent.toml"
layer.1 = { stride = 2, rounds = 2, samples = 2, sparsity = 2 }
classifier.c = [4]
column = [{ label = "C", layer.1 = { rounds = 3, samples = 3, sparsity = 3 } }]
row = [{ label = "R", layer.1 = { samples = 4, sparsity = 4 }, seed = 4 }]
quick = { layer.1.sparsity = 5, seed = 5 }
)",
                                         {true, {"seed=6", "vote=6"}, {"vote=7"}});
  size_t source = 0;
  for (const char* key :
       {"layer.1.patch", "layer.1.stride", "layer.1.rounds", "layer.1.samples", "layer.1.sparsity", "seed", "vote"}) {
    CHECK(cell.count(key) == ++source);
  }
  CHECK(cell.numbers("classifier.c") == std::vector{4.0});
}

TEST_CASE("spec: an empty layer is declared, and inherits nothing from the one below") {
  const Settings cell = Specs().first_cell(on_cifar("[layer.1]\nencoder = 'omp'\n[layer.2]"));
  CHECK(cell.count("depth") == 2);
  CHECK(cell.text("layer.2.encoder") == "nomp");
  CHECK(resolve(cell).settings == cell);
}

TEST_CASE("spec: a setting that does not apply, or is spelt another way, leaves the cell as it is") {
  const Specs specs;
  const std::string spec = on_cifar("depth = 1\nlayer.1.encoder = 'threshold'\n");
  for (const char* idle : {"layer.1.sparsity = 7", "layer.1.exact = true", "layer.2.features = 8", "noise.snr = 3",
                           "protocol.repeats = 3", "tolerance = 2", "seed = 1.0", "layer.1.grid = [2, 2]"}) {
    CAPTURE(idle);
    CHECK(specs.first_cell(spec + idle) == specs.first_cell(spec));
  }
}

TEST_CASE("spec: extends is relative to the file that holds it") {
  const Specs specs;
  specs.write("a/base.toml", on_cifar("seed = 9"));
  specs.write("a/b/middle.toml", "extends = '../base.toml'\ntitle = 'Middle'");
  const Study study = specs.study("extends = 'a/b/middle.toml'");
  CHECK(study.cells[0].settings.count("seed") == 9);
  CHECK(study.title == "Middle");
  CHECK(study.name == "spec");
}

TEST_CASE("spec: a row takes the settings of the row that it extends, and not its numbers") {
  const Study study = Specs().study(on_cifar(R"(
row = [
  { label = "A", seed = 2, vote = 3, paper = 70, expect = 71 },
  { label = "Other", classifier.power = 0.5 },
  { label = "B", extends = "A", seed = 4 },
  { label = "C", extends = "B", data.mirror = true },
  { label = "Written out", seed = 4, vote = 3, data.mirror = true },
])"));
  CHECK(study.cells[3].settings == study.cells[4].settings);
  CHECK(study.cells[0].settings.count("seed") == 2);
  CHECK(!study.cells[2].paper);
  CHECK(!study.cells[2].expect);
}

TEST_CASE("spec: inherited paper values stay comparable only in cells that are unchanged") {
  const Specs specs;
  specs.write("paper.toml", kExample);
  const Study study = specs.study("extends = 'paper.toml'\nlayer.2.features = 64");
  CHECK(!study.cells[0].overridden);
  CHECK(study.cells[2].overridden);
  CHECK(study.cells[2].paper == 71.3);
  CHECK(!specs.study(kExample, {.sets = {"seed=1"}}).cells[0].overridden);
  CHECK(specs.study(kExample, {.sets = {"seed=2"}}).cells[0].overridden);
}

TEST_CASE("spec: pinning a spec without rows keeps the paper value that it inherits") {
  const Specs specs;
  specs.write("paper.toml", on_cifar("paper = 78\npaper_spread = 0.5"));
  const Cell cell = specs.study("expect = [60]\nextends = 'paper.toml'\nseed = 2").cells[0];
  CHECK(cell.expect == 60.0);
  CHECK(cell.paper == 78.0);
  CHECK(cell.paper_spread == 0.5);
  CHECK(cell.overridden);
}

TEST_CASE("spec: a [[pin]] replaces the pins of one inherited row, and nothing else of it") {
  const Specs specs;
  specs.write("paper.toml", on_cifar("row = [{ label = 'R', paper = 78, expect = 77 }, { label = 'S', expect = 70 }]"));
  const std::string child = "extends = 'paper.toml'\nseed = 2\n";
  const std::string pinned = child + "[[pin]]\nlabel = 'R'\nexpect = 60\n";
  const Study study = specs.study(pinned);
  CHECK(study.cells[0].expect == 60.0);
  CHECK(study.cells[0].paper == 78.0);
  CHECK(study.cells[0].overridden);
  CHECK(study.cells[1].expect == 70.0);

  CHECK_MENTIONS(specs.complaint(child + "expect = 60"), "expect belongs in a [[pin]]");
  CHECK_MENTIONS(specs.complaint(child + "pin = [{ label = 'T' }]"), "there is no row \"T\"");
  CHECK_MENTIONS(specs.complaint(pinned + "seed = 3"), "unknown key seed");
  CHECK_MENTIONS(specs.complaint(pinned + "[[pin]]\nlabel = 'R'"), "two pins have the label");
  CHECK_MENTIONS(specs.complaint(pinned + "[[row]]\nlabel = 'R'"), "only for inherited rows");
  CHECK_MENTIONS(specs.complaint(on_cifar("pin = [{ label = 'R' }]")), "only for inherited rows");
  CHECK_MENTIONS(specs.complaint(pinned + "[sweep]\nlayer.1.sparsity = [1, 2]"), "[sweep] makes several");
}

TEST_CASE("spec: an inherited claim goes with the rows that it was about") {
  const Specs specs;
  specs.write("paper.toml", on_cifar(R"(
column = [{ label = "A" }, { label = "B" }]
row = [{ label = "R" }, { label = "S" }]
claim = [{ says = "B wins", rising = ["A", "B"], only = ["R", "S"] }, { says = "Alike", near = ["R", "S"] }]
)"));
  CHECK(specs.study("extends = 'paper.toml'").claims.size() == 2);
  CHECK(specs.study("extends = 'paper.toml'\nrow = [{ label = 'T' }]").claims.empty());
  const Study swept = specs.study("extends = 'paper.toml'\nrow = [{ label = 'S' }]", {.sweeps = {"seed=3"}});
  REQUIRE(swept.claims.size() == 1);
  CHECK(swept.claims[0].only == Labels{"S, seed=3"});
}

TEST_CASE("spec: a sweep multiplies the measured rows and their claims") {
  const Specs specs;
  const Study study = specs.study(kExample, {.sweeps = {"seed=1,2"}});
  CHECK(study.rows == Labels{"OMP-5, 1 layer, seed=1", "OMP-5, 1 layer, seed=2", "NOMP-20, 2 layers, seed=1",
                             "NOMP-20, 2 layers, seed=2", "Receptive-field learning"});
  CHECK(study.cells[study.index(1, 0)].settings.count("seed") == 2);
  REQUIRE(study.claims.size() == 2);
  CHECK(study.claims[1].labels == Labels{study.rows[1], study.rows[3]});

  const Study lists = specs.study(on_cifar(), {.sweeps = {"layer.1.grid=[1,2],3", "layer.1.encoder=omp, nomp"}});
  REQUIRE(lists.rows.size() == 4);
  CHECK(lists.rows[1] == "layer.1.grid=[1,2], layer.1.encoder=nomp");
  CHECK(lists.cells[1].settings.numbers("layer.1.grid") == std::vector{1.0, 2.0});
}

TEST_CASE("spec: --set takes TOML, bare words, and numbers as a shell prints them") {
  const Settings cell = Specs().first_cell(
      on_cifar(), {.sets = {"layer.1.encoder=omp", "layer.1.pooling = \"max\"", "classifier.power=.5", "seed=08"}});
  CHECK(cell.text("layer.1.encoder") == "omp");
  CHECK(cell.text("layer.1.pooling") == "max");
  CHECK(cell.number("classifier.power") == 0.5);
  CHECK(cell.count("seed") == 8);
}

TEST_CASE("spec: overrides give the results another folder") {
  const Specs specs;
  const std::string spec = on_cifar("kind = 'noise'\n[quick]\nseed = 2\n[[quick.column]]\nlabel = 'Few'");
  const Study quick = specs.study(spec, {.quick = true});
  CHECK(quick.name == "spec-quick");
  CHECK(quick.columns == Labels{"Few"});
  CHECK(quick.cells[0].overridden);
  const Study loud = specs.study(spec, {.sets = {"noise.snr=-5"}});
  CHECK(loud.name.starts_with("spec-noise-snr-5-"));
  CHECK(loud.overrides == Labels{"--set noise.snr=-5"});
  CHECK(loud.name != specs.study(spec, {.sets = {"noise.snr=5"}}).name);
}

TEST_CASE("spec: the ingredients add up to the recipe, but for its size") {
  const auto recipe_in = [](const char* spec, const std::string& row) {
    const Study study = tabulate(read_spec(fs::path(NOMP_SOURCE) / "experiments" / spec), {}).study;
    const auto cell = std::ranges::find(study.cells, row, &Cell::row);
    REQUIRE(cell != study.cells.end());
    Settings settings = cell->settings;
    for (const auto& [key, value] : cell->settings.values()) {
      if (key.starts_with("protocol.") || key.ends_with("features") || key.ends_with("samples") ||
          key.ends_with("per_class") || key.ends_with("gamma"))
        settings.erase(key);
    }
    return settings.to_toml();
  };
  CHECK(recipe_in("search/ingredients.toml", "Mirror images averaged instead: the recipe") ==
        recipe_in("beyond.toml", "One stack"));
  CHECK(recipe_in("search/enlarged.toml", "Enlarged to 48 pixels: the kernel recipe") ==
        recipe_in("beyond-kernel.toml", "One stack"));
}

TEST_CASE("spec: every one in experiments/ makes a table, also under --quick") {
  size_t found = 0;
  for (const auto& file : fs::recursive_directory_iterator(fs::path(NOMP_SOURCE) / "experiments")) {
    if (file.path().extension() != ".toml") continue;
    CAPTURE(file.path());
    ++found;
    const Spec spec = read_spec(file.path());
    const Study study = tabulate(spec, {}).study;
    CHECK(study.rows.size() >= spec.rows.size());
    CHECK(study.cells.size() == study.rows.size() * spec.columns.size());
    if (file.path().parent_path().filename() == "paper") CHECK(spec.has_quick);
    if (!spec.has_quick) continue;
    for (const Cell& cell : tabulate(spec, {.quick = true}).study.cells) CHECK(cell.overridden == cell.quoted.empty());
  }
  CHECK(found >= 12);
}

}  // namespace
}  // namespace nomp::detail

#include <fmt/core.h>

#include "nomp/base/text.h"
#include "spec/specs.h"

namespace nomp::detail {
namespace {

std::string repeated(size_t count, const std::string& part, std::string_view separator) {
  return join(std::vector(count, part), separator);
}

TEST_CASE("bad spec: an unknown key gets its file, its line and the nearest key") {
  const Specs specs;
  CHECK_MENTIONS(specs.complaint(on_cifar("[layer.1]\nsparsty = 20")),
                 "spec.toml:3: unknown key layer.1.sparsty. Did you mean sparsity?");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sets = {"layer.1.sparsty=20"}}),
                 "--set layer.1.sparsty=20: unknown key layer.1.sparsty. Did you mean sparsity?");
  specs.write("parent.toml", on_cifar("\n\nsede = 2"));
  CHECK_MENTIONS(specs.complaint("extends = 'parent.toml'"), "parent.toml:4: unknown key sede. Did you mean seed?");
}

TEST_CASE("bad spec: each mistake says where it is and what is allowed") {
  const Specs specs;
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"sparsity = 20", ":2: unknown key sparsity. Did you mean layer.1.sparsity?"},
      {"[layer.1]\nseed = 2", ":3: unknown key layer.1.seed: seed belongs to no table, so write it above"},
      {"protocol = 'official'", ":2: protocol is a table of settings, such as protocol.folds"},
      {"[[layer]]\npatch = 6", ":2: layer is a table of settings, such as layer.1.patch"},
      {"layer.0.patch = 6", "layer.1 to layer.16"},
      {"layer.1.sparsity = '20'", ":2: layer.1.sparsity is \"20\", but must be a whole number of at least 1"},
      {"layer.1.sparsity = 2.5", "is 2.5, but must be a whole number"},
      {"layer.1.features = -1", "is -1, but must be a whole number from 1 to"},
      {"layer.1.penalty = nan", "is nan, but must be a number of at least 0"},
      {"layer.1.exact = 1", "must be true or false"},
      {"layer.1.encoder = 'nmop'", "but must be one of: "},
      {"classifier.c = []", "or a list of those"},
      {"protocol.folds = 1", "a whole number from 2 to 1000 or \"official\""},
      {"seed = 2024-01-02", "seed is a TOML date"},
      {"seed = 1\nseed = 2", "spec.toml:3: "},
      {"title = 4", ":2: title is 4, but must be text in quotes"},
      {"[row]\nlabel = 'R'", "write each row as [[row]]"},
      {"[[row]]\nseed = 2", ":2: this row needs a label"},
      {"[[row]]\nlabel = 'R'\n[[row]]\nlabel = 'R'", ":4: two rows have the label \"R\""},
      {"[[row]]\nlabel = 'R'\npaper = [1, 2]",
       ":4: paper is [1, 2], but must have a number, or nan, for each of the 1"},
      {"row = [{label = 'R', extends = 'R'}]", ":2: `extends` must name a row above this one, but this is the first"},
      {"row = [{label = 'R'}, {label = 'S', extends = 'T'}, {label = 'T'}]", ":2: there is no earlier row \"T\""},
      {"data.mirror = 'yes'", "must be true, false or \"average\""},
      {"[[row]]\nlabel = 'R'\nquoted = 'Someone'", "a quoted row needs its numbers"},
      {"row = [{label = 'OMP'}, {label = 'NOMP-20'}]\n[[claim]]\nsays = 'x'\nrising = ['OMP', 'NOMP20']",
       ":5: there is no row \"NOMP20\". Did you mean NOMP-20?"},
      {"plot.x = 'layer.1.encoder'", ":2: plot.x is \"layer.1.encoder\", but that must be a setting with a number"},
      {"extends = 'absent.toml'", "absent.toml, which is not a file"}};
  for (const auto& mistake : mistakes) CHECK_MENTIONS(specs.complaint(on_cifar(mistake.first)), mistake.second);
  CHECK_MENTIONS(specs.complaint(""), "data.name is missing");
  CHECK_MENTIONS(specs.complaint(std::string("\xFF\xFEs\0", 4)), "UTF-16");
  CHECK_MENTIONS(specs.complaint(on_cifar("title = 'Caf\xE9'")), "spec.toml:2: this line is not UTF-8");
}

TEST_CASE_FIXTURE(Specs, "bad spec: curly quotes are named, but only on the line that cannot be read") {
  for (const char* line : {"title = “Pets”", "title = ‘Pets’", "title = \"Pets”", "title = „Pets“"})
    CHECK_MENTIONS(complaint(on_cifar(line)), "This line has curly quotes");
  const std::string other = complaint(on_cifar("title = '“Pets”'\nseed = = 1"));
  CHECK_MENTIONS(other, "spec.toml:3:");
  CHECK(other.find("curly") == std::string::npos);
}

TEST_CASE_FIXTURE(Specs, "bad spec: all its mistakes are named at once, and each only once") {
  const std::string three = complaint(on_cifar(R"(layer.1.sparsty = 20
seed = -1
row = [{ label = 'A', vote = 0 }, { label = 'B', extends = 'A' }]
claim = [{ says = 'B wins', rising = ['A', 'B'] }])"));
  for (const char* part :
       {"there are 3 mistakes:\n", ":2: unknown key layer.1.sparsty", ":3: seed is -1", ":4: vote is 0"})
    CHECK_MENTIONS(three, part);

  write("parent.toml", on_cifar("sede = 2"));
  CHECK_MENTIONS(complaint(R"(extends = 'parent.toml'
title = 1
column = [{ label = 'A' }, { label = 'A' }]
row = [{ label = 'R', paper = 1 }, { label = 'S', paper = [1, 2] }]
sweep = { vote = 1, dpeth = [1] }
claim = [{ says = 'x', near = ['R', 'T'] }]
quick.seed = 'x')"),
                 "there are 8 mistakes");
  CHECK_MENTIONS(complaint(on_cifar(), {.sets = {"sede=1", "vote=0"}, .sweeps = {"seed=1,1"}}), "there are 3 mistakes");
  const std::string of_cells = complaint(on_cifar(R"(column = [{ label = 'A' }, { label = 'B' }]
row = [{ label = 'R', layer.3.patch = 2 }, { label = 'S', measure = 'residual' }])"));
  CHECK_MENTIONS(of_cells, "there are 2 mistakes");

  std::string many;
  for (size_t key = 0; key < 10000; ++key) many += fmt::format("key{} = 1\n", key);
  CHECK(split(complaint(on_cifar(many)), '\n').size() == 1 + kMostMistakes);
}

TEST_CASE("bad spec: overrides that cannot mean what they say are refused") {
  const Specs specs;
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.quick = true}), "has no [quick] table");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sets = {"seed"}}), "write it as KEY=VALUE");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sets = {"seed="}}), "seed is empty");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sets = {"seed=1,2"}}), "seed is 1,2, but must be");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sets = {"seed=1\nvote=3"}}), "but must be a whole number");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sweeps = {"seed=1,2,1"}}), "1 is listed twice");
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sweeps = {"seed=1,2", "seed=3,4"}}), "seed is swept twice");
}

TEST_CASE("bad spec: a cycle of extends is named") {
  const Specs specs;
  CHECK_MENTIONS(specs.complaint("extends = 'spec.toml'"), "spec.toml:1: extends makes a cycle");
  specs.write("a/other.toml", "\nextends = '../spec.toml'");
  CHECK_MENTIONS(specs.complaint("extends = 'a/other.toml'"), "other.toml:2: extends makes a cycle");
}

TEST_CASE("bad spec: the limits on extends, size, cells and keys") {
  const Specs specs;
  const auto extending = [](size_t file) { return fmt::format("extends = '{}.toml'", file); };
  specs.write("1.toml", on_cifar());
  for (size_t file = 1; file <= kMostExtends; ++file) specs.write(fmt::format("{}.toml", file + 1), extending(file));
  CHECK(specs.study(extending(kMostExtends)).cells.size() == 1);
  CHECK_MENTIONS(specs.complaint(extending(kMostExtends + 1)), "extends is more than 16 files deep");

  CHECK_MENTIONS(specs.complaint(on_cifar("#" + std::string(2 * kMostSpecBytes, ' '))), "may be at most 1.0 MB");

  std::string values = "1";
  for (size_t value = 2; value <= 50; ++value) values += fmt::format(",{}", value);
  CHECK_MENTIONS(specs.complaint(on_cifar(), {.sweeps = {"seed=" + values, "vote=" + values}}),
                 "2500 cells or more, but may have at most 2000");

  const std::string key = repeated(100000, "a", ".");
  for (const std::string& line : {key + " = 1", "[" + key + "] # =", "[\"=\"." + key + "]", "x = [{" + key + " = 1}]"})
    CHECK_MENTIONS(specs.complaint(on_cifar(line)), "spec.toml:2: a key may have at most 1000 parts");
  CHECK_MENTIONS(specs.complaint(on_cifar("x = " + repeated(100000, "[", ""))), "spec.toml:2: ");
}

}  // namespace
}  // namespace nomp::detail

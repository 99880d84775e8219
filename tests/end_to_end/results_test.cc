// Records, and the commands that read them.
#include "harness/results/results.h"

#include <fmt/core.h>

#include "end_to_end/lab.h"

namespace nomp::detail {
namespace {

std::string pinned_list(const Lab& lab, size_t cell) {
  return fmt::format("[{:.3f}]", load_results(lab / "out/spec").cells.at(cell).record.value().value);
}

TEST_CASE_FIXTURE(Lab, "results: running some rows keeps the records of the others") {
  write_spec(kTwoRows);
  run({"--row", "OMP"});
  CHECK_MENTIONS(table(), "NOMP,,,,,not run,");
  const Record first = load_results(path() / "out/spec").cells[0].record.value();
  fs::remove_all(path() / "cache");
  run({"--row", "N*"});
  const Results results = load_results(path() / "out/spec");
  CHECK(results.cells[0].record == first);
  CHECK(results.cells[1].record);
}

TEST_CASE_FIXTURE(Lab, "results: a row that asks for more images than there are stops only a run that selects it") {
  write_spec("row = [{ label = 'Few' }, { label = 'Many', data.train_per_class = 4000 }]");
  CHECK_MENTIONS(run({}, 2).err, "this copy has only");
  run({"--row", "Few"});
  CHECK(load_results(path() / "out/spec").cells[0].record);
}

TEST_CASE_FIXTURE(Lab, "results: a record of other settings or another algorithm counts as not run") {
  write_spec(kTwoRows);
  run();
  write_spec("seed = 2" + std::string(kTwoRows));
  run({"--row", "OMP"});
  CHECK_MENTIONS(table(), "NOMP,,,,,not run,");
  CHECK_MENTIONS(table(), "stale: seed was 1 and is now 2");

  edit(list_folder(path() / "out/spec/records").back(), "stage.features = ", "stage.features = 99");
  CHECK(nomp({"report", "out/spec"}).status == 0);
  CHECK_MENTIONS(table(), "\nOMP,,,,,not run,");
  CHECK_MENTIONS(table(), "stale: stage.features was at version 99");
}

TEST_CASE_FIXTURE(Lab, "results: a table never mixes records from different images") {
  write_spec("gain_over = 'first'\nrow = [{ label = 'A' }, { label = 'B' }, { label = 'C', seed = 2 }]");
  const auto measured = [&] {
    std::string rows;
    for (const CellResult& cell : load_results(path() / "out/spec").cells) rows += cell.record ? "+" : "-";
    return rows;
  };
  run();
  const std::string on_first = table();
  write_cifar10(path() / "other", 10, 7, 2);
  run({"--data", "other", "--row", "B"});
  // A has the settings of B, and so takes its record.
  const Results results = load_results(path() / "out/spec");
  CHECK(results.cells[0].record.value().data == results.cells[1].record.value().data);
  CHECK(measured() == "++-");
  CHECK_MENTIONS(table(), "stale: it ran on other images");

  run({"--data", "absent", "--skip-missing"});
  CHECK(measured() == "++-");
  run({"--row", "A"});
  CHECK(table() == on_first);
}

TEST_CASE_FIXTURE(Lab, "results: other test images make only the cells stale that score them") {
  write_spec("row = [{ label = 'Test' }, { label = 'Folds', protocol.folds = 2 }]");
  run();
  write_cifar10(path() / "other", 10, 5);
  run({"--data", "other", "--cache", "empty", "--cached-only"});
  const Results results = load_results(path() / "out/spec");
  CHECK_MENTIONS(results.cells[0].why_not_run, "other images");
  CHECK(results.cells[1].record);
}

TEST_CASE_FIXTURE(Lab, "results: a run on a sample does not replace a record from the full data") {
  run();
  const fs::path record = list_folder(path() / "out/spec/records").front();
  edit(record, "full_data = false", "full_data = true");
  CHECK_MENTIONS(run({}, 2).err, "give another --out or --name");
  write_cifar10(path() / "other", 10, 7, 2);
  CHECK_MENTIONS(run({"--data", "other"}, 2).err, "give another --out or --name");
  CHECK_MENTIONS(read_file(record), "full_data = true");
}

TEST_CASE_FIXTURE(Lab, "results: nomp report needs nothing but the folder") {
  write_spec(std::string(kTwoRows) + "paper = [77.7]\n");
  const Finished ran = run();
  const Sandbox elsewhere;
  fs::copy(path() / "out", elsewhere / "results", fs::copy_options::recursive);
  const Words tables{"spec/table.md", "spec/table.csv", "spec/table.tex", "spec/tidy.csv"};
  for (const std::string& name : tables) fs::remove(elsewhere / "results" / name);

  CHECK(elsewhere.nomp({"report", "results"}).out == ran.out);
  for (const std::string& name : tables) CHECK(elsewhere.read("results/" + name) == read("out/" + name));
  CHECK_MENTIONS(elsewhere.read("results/README.md"), "(spec/table.md)");
  CHECK_MENTIONS(elsewhere.read("results/spec/table.md"), "77.7");
  const Finished ours = elsewhere.nomp({"report", "results/spec", "--no-paper"});
  CHECK_MENTIONS(ours.out, "NOMP");
  CHECK(ours.out.find("77.7") == std::string::npos);
  CHECK(!fs::exists(elsewhere / "cache"));
  CHECK(elsewhere.nomp({"report", "absent"}).status == 2);
}

TEST_CASE_FIXTURE(Lab, "results: nomp diff names what differs between folders, and between records") {
  run();
  CHECK_MENTIONS(run({"--set", "layer.1.sparsity=1", "--name", "sparse"}).out, "--set layer.1.sparsity=1");
  CHECK(nomp({"diff", "out/spec", "out/spec"}).out == "No differences.\n");
  CHECK_MENTIONS(nomp({"diff", "out/spec", "out/sparse"}).out, "layer.1.sparsity: 4 → 1");
  const std::string one = list_folder(path() / "out/spec/records").front();
  const std::string other = list_folder(path() / "out/sparse/records").front();
  CHECK_MENTIONS(nomp({"diff", one, other}).out, "layer.1.sparsity: 4 → 1");
  CHECK(nomp({"diff", one, "out/spec"}).status == 2);
}

TEST_CASE_FIXTURE(Lab, "results: --pin changes nothing in a spec but its pins") {
  // Before and after, with {0} for the value.
  const std::vector<std::pair<std::string, std::string>> specs{
      {"# Café\nextends = 'base.toml'\n", "expect = {0}\n# Café\nextends = 'base.toml'\n"},
      {"#:schema s.json\nextends = 'base.toml'\n", "#:schema s.json\nexpect = {0}\nextends = 'base.toml'\n"},
      {"extends = 'rows.toml'\r\n[layer.1]",
       "extends = 'rows.toml'\r\n[layer.1]\r\n[[pin]]\r\nlabel = \"A\"\r\nexpect = {0}\r\n\r\n[[pin]]\r\nlabel = "
       "\"\\\"π\\\"\"\r\nexpect = {0}\r\n"},
      {"extends = 'rows.toml'\n[[pin]]\nlabel = '\"π\"'\nexpect = 1 # old\n",
       "extends = 'rows.toml'\n[[pin]]\nlabel = '\"π\"'\nexpect = {0} # old\n\n[[pin]]\nlabel = \"A\"\nexpect = {0}\n"},
      {"extends = 'rows.toml'\npin = [{ label = '\"π\"' }]\n",
       "extends = 'rows.toml'\npin = [{{ label = \"A\", expect = {0} }}, {{ label = '\"π\"', expect = {0} }}]\n"},
      {"\xEF\xBB\xBF"
       "extends = 'base.toml'\r\n",
       "\xEF\xBB\xBF"
       "expect = {0}\r\nextends = 'base.toml'\r\n"},
      {"extends = 'base.toml'\r\n[[row]]\r\nlabel = 'Été' # naïve\r\n\r\n[[row]]\r\nlabel = 'π'",
       "extends = 'base.toml'\r\n[[row]]\r\nlabel = 'Été' # naïve\r\nexpect = {0}\r\n\r\n[[row]]\r\nlabel = "
       "'π'\r\nexpect = {0}"},
      {"extends = 'base.toml'\nrow = [{ label = 'Été' }, { label = \"π\", expect = [1] }, {label='ü'}] # two\n",
       "extends = 'base.toml'\nrow = [{{ label = 'Été', expect = {0} }}, {{ label = \"π\", expect = {0} }}, "
       "{{label='ü', expect = {0}}}] # two\n"},
      {"extends = 'base.toml'\n[[row]]\nexpect = [\n  1,\n] # old\nlabel = 'A'\n[[row]]\nlabel = 'B'\nexpect = 12",
       "extends = 'base.toml'\n[[row]]\nexpect = {0} # old\nlabel = 'A'\n[[row]]\nlabel = 'B'\nexpect = {0}"}};
  write("rows.toml", "extends = 'base.toml'\nrow = [{ label = 'A', expect = [1] }, { label = '\"π\"' }]");
  constexpr auto kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  for (const auto& [before, after] : specs) {
    write("spec.toml", before);
    fs::permissions(path() / "spec.toml", kPrivate);
    run({"--pin"});
    const std::string expected = fmt::format(fmt::runtime(after), pinned_list(*this, 0));
    CHECK(read("spec.toml") == expected);
    CHECK(fs::status(path() / "spec.toml").permissions() == kPrivate);
    run({"--pin"});
    CHECK(read("spec.toml") == expected);
    CHECK_MENTIONS(run({"--check"}).out, " 0 failed");
  }
}

TEST_CASE_FIXTURE(Lab, "results: --check gives 1 and names each pinned cell that moved or did not run") {
  write_spec("tolerance = 0" + std::string(kTwoRows));
  run({"--pin"});
  CHECK_MENTIONS(run({"--check"}).out, "2 passed, 0 failed");

  edit("spec.toml", "\"NOMP\"\nexpect = " + pinned_list(*this, 1), "\"NOMP\"\nexpect = [1.5]");
  const Finished moved = run({"--check"}, 1);
  CHECK_MENTIONS(moved.out, "FAILED spec: NOMP moved");
  CHECK_MENTIONS(moved.out, "1 passed, 1 failed");
  run({"--check", "--row", "OMP"});

  fs::remove_all(path() / "datasets");
  CHECK_MENTIONS(run({"--check", "--skip-missing", "--row", "OMP"}, 1).out, "but did not run");
}

TEST_CASE_FIXTURE(Lab, "results: a quick run has pins of its own, and a time needs none") {
  write_spec(R"(kind = "coding"
measure = "nonzeros"
tolerance = 9
pin_tolerance = 0.5
coding.patches = 100
column = [{ label = "Nonzeros" }]
row = [{ label = "A", layer.1 = { encoder = "omp", sparsity = 3 } }]
quick.layer.1.sparsity = 1
quick.column = [{ label = "Time", measure = "time", pin_tolerance = "none" }, { label = "Nonzeros" }])");
  run({"--pin"});
  CHECK_MENTIONS(run({"--check", "--quick"}, 2).err, "--pin --quick first");
  run({"--pin", "--quick"});
  CHECK_MENTIONS(read("spec.toml"), "expect_quick = [nan, 1.000], expect = [3.000]");
  CHECK_MENTIONS(run({"--check"}).out, "1 passed, 0 failed");
  CHECK_MENTIONS(run({"--check", "--quick"}).out, "1 passed, 0 failed");

  edit("spec.toml", "1.000", "2");
  CHECK_MENTIONS(run({"--check", "--quick"}, 1).out, "pinned at 2 with tolerance 0.5");
  run({"--check"});
}

TEST_CASE_FIXTURE(Lab, "results: --check gives 1 for a claim that fails, unless that was known when it was pinned") {
  const auto write_pinned = [&](int few, int many, const std::string& claim) {
    write_spec(fmt::format(R"(kind = "coding"
measure = "nonzeros"
tolerance = 9
coding.patches = 100
row = [{{ label = "Few", layer.1.sparsity = 1, expect = {} }}, {{ label = "Many", expect = {} }}]
claim = [{{ says = "It rises", {} }}])",
                           few, many, claim));
  };
  write_pinned(1, 4, "rising = ['Few', 'Many']");
  CHECK_MENTIONS(run({"--check"}).out, "3 passed, 0 failed");

  const std::string false_claim = "rising = ['Many', 'Few']";
  write_pinned(1, 4, false_claim);
  const std::string said = run({"--check"}, 1).out;
  CHECK_MENTIONS(said, "FAILED spec: a claim does not hold: It rises. But Few (");
  CHECK_MENTIONS(said, "2 passed, 1 failed");
  run({"--check", "--floor"}, 1);
  CHECK_MENTIONS(run({"--check", "--row", "Few"}).out, "1 passed, 0 failed");

  write_pinned(1, 4, false_claim + ", why = 'It is a known miss'");
  CHECK_MENTIONS(run({"--check"}).out, "2 passed, 0 failed");
  write_pinned(3, 2, false_claim + ", why = 'It held on the pins'");
  run({"--check"}, 1);

  // Claims are made for the full size, so a quick run checks those that held when it was pinned.
  for (const int pinned : {1, 5}) {
    write_pinned(pinned, 4, false_claim);
    write("spec.toml", read("spec.toml") + "\nquick.coding.patches = 50");
    for (int row = 0; row < 2; ++row) edit("spec.toml", "expect =", "expect_quick =");
    run({"--check", "--quick"}, pinned == 1 ? 0 : 1);
  }
}

}  // namespace
}  // namespace nomp::detail

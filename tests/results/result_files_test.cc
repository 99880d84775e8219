// fixtures/format-1 is what a real run wrote. It stands for users' folders, so it is never written again: a new
// format gets a folder of its own.
#include "harness/results/result_files.h"

#include "harness/results/results.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

struct OldFolder {
  OldFolder() {
    fs::copy(fs::path(NOMP_SOURCE) / "tests/fixtures/format-1", folder.path(), fs::copy_options::recursive);
  }

  TemporaryFolder folder;
  fs::path study_file = folder / "study.toml";
  fs::path record_file = folder / "records/nomp-2-5-per-class-a0db70.toml";
};

TEST_CASE_FIXTURE(OldFolder, "result files: a learner's NOMP was truncating before there was a setting for it") {
  Record record = read_record(record_file);
  CHECK(!record.settings.flag("layer.1.exact"));
  CHECK(!record.settings.has("layer.1.learn_exact"));
  record.settings.set("layer.1.dictionary", "ksvd").set("layer.1.learn_encoder", "nomp");
  write_file(record_file, to_text(record));
  CHECK(!read_record(record_file).settings.flag("layer.1.learn_exact"));
  record.settings.set("layer.1.learn_exact", true);
  write_file(record_file, to_text(record));
  CHECK(read_record(record_file) == record);
}

TEST_CASE_FIXTURE(OldFolder, "result files: a study of format 1 gives back its values") {
  const Study study = read_study(study_file);
  CHECK(study.title == "A tiny run");
  CHECK(study.rows == std::vector<std::string>{"NOMP-2, é", "Published"});
  CHECK(study.x_label == "labels per class");
  CHECK(study.log_x);
  REQUIRE(study.cells.size() == 2);
  const Cell& cell = study.cells[0];
  CHECK(cell.paper == 69.0);
  CHECK(cell.paper_spread == 0.3);
  CHECK(cell.tolerance == 1.0);
  CHECK(cell.expect == 20.0);
  CHECK(cell.x == 5.0);
  CHECK(cell.settings == read_record(record_file).settings);
  CHECK(study.cells[1].quoted == "Someone, 2011");
  REQUIRE(study.claims.size() == 1);
  CHECK(study.claims[0].rule == Claim::Rule::kNear);
  CHECK(study.claims[0].margin == 2);
  CHECK(study.claims[0].labels == study.rows);
}

TEST_CASE_FIXTURE(OldFolder, "result files: a record of format 1 gives back its values") {
  const Record record = read_record(record_file);
  CHECK(record.value == 25);
  CHECK(record.spread == 1.0);
  CHECK(record.n == 2);
  CHECK(!record.full_data);
  CHECK(record.details.numbers("values") == std::vector{24.0, 26.0});
  CHECK(record.settings.numbers("classifier.c") == std::vector{0.1, 1.0});
  CHECK(record.settings.count("layer.1.features") == 8);
  CHECK(record.versions.count("encoder.nomp") == 1);
  CHECK(record.data.text("fingerprint.test").starts_with("8b02366c"));
  CHECK(record.environment.text("instruction_set") == "AVX2");
  CHECK(record.costs.at(1) == StageCost{"classifier", 2, 0.1, 40239104});
  CHECK(fs::exists(folder / "atoms" / record.atoms));
}

TEST_CASE_FIXTURE(OldFolder, "result files: a record reads back exactly, however long its lists and odd its labels") {
  Record record = read_record(record_file);
  record.row = "\"a\\b\"\n\t=π";
  record.value = 100.0 / 3;
  record.details.set("values", std::vector(10000, 0.1 + 0.2));
  write_file(record_file, to_text(record));
  CHECK(read_record(record_file) == record);
}

TEST_CASE("result files: format 2 gives back a cell's images, which are its record's") {
  const fs::path folder = fs::path(NOMP_SOURCE) / "tests/fixtures/format-2";
  const Record record = read_record(list_folder(folder / "records").front());
  const std::vector<std::string> images = read_study(folder / "study.toml").cells.at(0).images;
  CHECK(record.value == 42);
  CHECK(images == std::vector{digest_of_images(record.data.under("fingerprint."), true)});
}

TEST_CASE_FIXTURE(OldFolder, "result files: a newer format is refused") {
  for (const fs::path& file : {study_file, record_file}) {
    std::string text = read_file(file);
    write_file(file, text.insert(text.find("format = 1") + std::string_view("format = 1").size(), "00"));
  }
  CHECK_MENTIONS(refusal([&] { read_study(study_file); }), "has format 100, but this nomp reads only up to");
  CHECK_MENTIONS(refusal([&] { read_record(record_file); }), "has format 100, but this nomp reads only up to");
}

TEST_CASE_FIXTURE(OldFolder, "result files: a record that is cut off counts as not run, and is named") {
  const std::string text = read_file(record_file);
  write_file(record_file, text.substr(0, text.find("[versions]")));
  const CellResult cell = load_results(folder.path()).cells[0];
  CHECK(!cell.record);
  CHECK_MENTIONS(cell.why_not_run, "a0db70.toml is not a whole record");
}

}  // namespace
}  // namespace nomp::detail

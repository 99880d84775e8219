#include "harness/commands/given_pictures.h"
#include "harness/io/npy.h"
#include "model/fixture.h"
#include "nomp/base/text.h"
#include "nomp/model/model_file.h"
#include "support/checks.h"
#include "support/numbers.h"
#include "support/sandbox.h"

namespace nomp::detail {
namespace {

using Words = std::vector<std::string>;

struct Desk : Sandbox {
  Desk() { fs::copy(kModelFixture, path(), fs::copy_options::recursive); }

  void take(const std::string& fixture) const {
    fs::copy(kModelFixture.parent_path() / fixture, path(),
             fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  }

  std::string refusal_of(const Words& words) const {
    const Finished finished = nomp(words);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    return finished.err;
  }
};

TEST_CASE_FIXTURE(Desk, "predict: a model of each format still gives its labels and scores") {
  SUBCASE("format 1") {}
  SUBCASE("format 2") { take("model-2"); }
  SUBCASE("format 2, on 12 bits that it took for 16") { take("model-2-words"); }
  SUBCASE("format 3") { take("model-3"); }
  SUBCASE("format 4") { take("model-4"); }
  const Words expected = split(read("expected.csv"), '\n');
  Words command{"predict", "stripes.model", "more.npy"};
  if (expected.at(1).starts_with("pictures")) command.insert(command.end() - 1, "pictures");
  const Words lines = split(nomp(command).out, '\n');
  REQUIRE(lines.size() == expected.size());
  CHECK(lines[0] == "path,label,score");
  for (size_t i = 1; i + 1 < lines.size(); ++i) {
    const size_t comma = expected[i].rfind(',') + 1;
    CHECK(lines[i].substr(0, comma) == expected[i].substr(0, comma));
    // Instruction sets round differently.
    CHECK(std::abs(std::stod(lines[i].substr(comma)) - std::stod(expected[i].substr(comma))) < 1e-4);
  }
}

TEST_CASE_FIXTURE(Desk, "predict: the same lines on any threads and in a file, with paths that stay paths") {
  for (const char* name : {"=1+1.png", "a \"b\",\nc.png"}) fs::copy(path() / "pictures/across.png", path() / name);
  const Words command{"predict", "stripes.model", "=1+1.png", "a \"b\",\nc.png", "more.npy", "pictures"};
  const std::string csv = nomp(command).out;
  CHECK_MENTIONS(csv, "\n./=1+1.png,across,");
  CHECK_MENTIONS(csv, "\n\"a \"\"b\"\",\nc.png\",across,");
  Words to_file = command;
  to_file.insert(to_file.end(), {"--threads", "1", "--out", "new/labels.csv"});
  CHECK(nomp(to_file).out.empty());
  CHECK(read("new/labels.csv") == csv);
}

TEST_CASE_FIXTURE(Desk, "predict: a broken picture stops everything, unless it is to be skipped") {
  const std::string whole = nomp({"predict", "stripes.model", "pictures"}).out;
  write("pictures/cut.png", read("pictures/across.png").substr(0, 60));
  write("old.csv", "kept");
  CHECK_MENTIONS(refusal_of({"predict", "stripes.model", "pictures", "--out", "old.csv"}), "pictures/cut.png");
  CHECK_MENTIONS(refusal_of({"features", "stripes.model", "pictures", "--out", "F.npy"}), "--skip-broken");
  CHECK(read("old.csv") == "kept");
  CHECK(!fs::exists(path() / "F.npy"));

  const Finished skipped = nomp({"predict", "stripes.model", "pictures", "--skip-broken"});
  CHECK(skipped.out == whole);
  CHECK_MENTIONS(skipped.err, "pictures/cut.png");
  CHECK_MENTIONS(refusal_of({"predict", "stripes.model", "pictures/cut.png", "--skip-broken"}), "none of the 1");
}

TEST_CASE_FIXTURE(Desk, "predict: bad paths and outputs are refused") {
  make_folder(path() / "empty");
  CHECK_MENTIONS(refusal_of({"predict", "stripes.model", "empty"}), "no pictures in empty");
  CHECK_MENTIONS(refusal_of({"predict", "stripes.model", "gone.png", "--skip-broken"}), "there is no gone.png");
  CHECK_MENTIONS(refusal_of({"predict", "more.npy", "stripes.model"}), "more.npy is not a model");
  CHECK_MENTIONS(refusal_of({"predict", "stripes.model", "pictures", "--out", "pictures/across.png"}), "end in .csv");
  CHECK_MENTIONS(refusal_of({"features", "stripes.model", "more.npy", "--out", "./more.npy"}), "overwrite an input");
  CHECK_MENTIONS(refusal_of({"features", "stripes.model", "more.npy", "--out", "F.npy", "--stack", "3"}), "has only 2");
}

TEST_CASE_FIXTURE(Desk, "predict: a changed algorithm is pointed out") {
  TrainedModel model = read_model(path() / "stripes.model");
  model.versions = Settings().set("encoder.nomp", 0);
  write("old.model", to_bytes(model));
  const Finished finished = nomp({"predict", "old.model", "pictures"});
  CHECK(finished.status == 0);
  CHECK_MENTIONS(finished.err, "encoder.nomp was at version 0");
}

TEST_CASE_FIXTURE(Desk, "features: the rows times a stack's weights are its scores") {
  const TrainedModel model = read_model(path() / "stripes.model");
  Progress silent;
  const GivenPictures pictures({path() / "more.npy", path() / "pictures"}, model.input_format, {}, silent);
  const std::vector<Matrix> scores = score_images(model, pictures.source(), UINT64_MAX, silent);
  for (size_t stack = 0; stack < 2; ++stack) {
    REQUIRE(nomp({"features", "stripes.model", "more.npy", "pictures", "--out", "F.npy", "--stack",
                  std::to_string(stack + 1)})
                .status == 0);
    const Matrix rows = read_npy(path() / "F.npy");
    const Matrix& weights = dynamic_cast<const LinearScorer&>(*model.stacks[stack].classifier.scorer).weights;
    REQUIRE(rows.cols() + 1 == weights.rows());
    std::vector<double> products;
    for (size_t image = 0; image < rows.rows(); ++image) {
      for (size_t label = 0; label < weights.cols(); ++label) {
        double& product = products.emplace_back(weights(rows.cols(), label));
        for (size_t i = 0; i < rows.cols(); ++i) product += static_cast<double>(rows(image, i)) * weights(i, label);
      }
    }
    CHECK(largest_difference(products, scores[stack].values()) < 1e-5);
  }
  CHECK(read("F.paths.csv")
            .starts_with("row,path\n0,more.npy[0]\n1,more.npy[1]\n2,more.npy[2]\n3,pictures/across.png\n"));
}

TEST_CASE("predict: the majority decides, and the score is its class's mean") {
  const std::vector<Matrix> scores{{{1, 0}}, {{0.5, 0}}, {{-3, 9}}};
  const std::vector<Prediction> predictions = decide(scores);
  CHECK(predictions.at(0).label == 0);
  CHECK(predictions.at(0).score == -0.5);
}

}  // namespace
}  // namespace nomp::detail

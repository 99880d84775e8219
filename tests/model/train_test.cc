#include <fmt/core.h>

#include "end_to_end/lab.h"
#include "harness/commands/given_pictures.h"
#include "harness/data/data_options.h"
#include "harness/io/npy.h"
#include "harness/pipeline/classifier_stage.h"
#include "harness/results/results.h"
#include "nomp/classify/liblinear.h"
#include "nomp/model/model_file.h"
#include "support/numbers.h"
#include "support/pictures.h"

namespace nomp::detail {
namespace {

Pixels pixels_of(const ImageSet& images, size_t image) {
  std::vector<float> values(images.shape().size());
  images.read(image, values);
  return {images.shape(), {values.begin(), values.end()}};
}

struct ModelLab : Lab {
  Finished train(Words flags = {}, int status = 0, const std::string& out = "m.model") const {
    flags.insert(flags.begin(), {"train", "spec.toml", "--out", out});
    Finished finished = nomp(flags);
    INFO(finished.out, finished.err);
    REQUIRE(finished.status == status);
    return finished;
  }

  Record record() const { return load_results(path() / "out/spec").cells.at(0).record.value(); }

  std::vector<Matrix> measured_scores() const {
    std::vector<Matrix> all;
    for (const auto& [key, payload] : payloads()) {
      if (kind_of(key) == "classifier") all.push_back(Predictions::from_payload(payload).scores);
    }
    return all;
  }
};

TEST_CASE_FIXTURE(ModelLab, "train: a model gives the scores of its run, bit for bit") {
  std::string spec;
  size_t stacks = 1;
  SUBCASE("a vote of two layers, with C and the pooling chosen") {
    spec = "depth = 2\nvote = 2\nclassifier.c = [0.1, 1]\nlayer.1.features = 16\n";
    stacks = 2;
  }
  SUBCASE("the top layer alone, mirrored, with a power and a pyramid") {
    spec =
        "depth = 2\nclassifier = { layers = [2], power = 0.7 }\ndata.mirror = true\n"
        "layer.2 = { encoder = \"omp\", grid = [1, 2], pooling = \"mean\" }\n";
  }
  SUBCASE("sparse rows averaged with those of the mirror images") {
    spec = "depth = 2\ndata.mirror = \"average\"\nlayer.1 = { features = 128, sparsity = 1 }\n";
  }
  SUBCASE("sparse rows from twin atoms, on resized images") {
    spec =
        "data.size = 20\nlayer.1 = { features = 128, sparsity = 1, exact = true, learn_on = \"signed\", pooling = "
        "\"max\" }\n";
  }
  SUBCASE("LIBLINEAR's SVM, or a refusal before any work in a build without it") {
    spec = "classifier.method = \"liblinear-svm\"\n";
    if (!kHasLiblinear) {
      write_spec(spec);
      CHECK_MENTIONS(run({}, 2).err, "built without LIBLINEAR");
      CHECK(!fs::exists(path() / "out"));
      return;
    }
  }
  SUBCASE("a kernel on mirrored rows, with γ and the pooling chosen") {
    spec = "data.mirror = true\nclassifier.method = 'kernel-ridge'\n";
  }
  SUBCASE("Nyström's method on rows averaged over shifts") {
    spec = "data.mirror = 'average'\ndata.shift = 2\nclassifier = { method = 'kernel-ridge', centres = 30 }\n";
  }
  SUBCASE("nearest neighbours on mirrored rows, with k and the pooling chosen") {
    spec = "data.mirror = true\nclassifier = { method = 'knn', neighbours = [1, 3] }\n";
  }
  SUBCASE("enlarged images") { spec = "data.size = 41\ndata.enlarge = 'cubic'\n"; }
  SUBCASE("channels' means") { spec = "layer.1.channel_means = 0.3\n"; }
  SUBCASE("blurred regions") { spec = "layer.1 = { grid = [1, 3], blur = 0.5 }\n"; }
  SUBCASE("squares that overlap") { spec = "depth = 2\nlayer.2.input_overlap = 1\n"; }
  SUBCASE("signed atoms above the first layer") { spec = "depth = 2\nlayer.2.dictionary = \"pca\"\n"; }
  SUBCASE("centred rows from a threshold, without whitening") {
    spec = "layer.1 = { encoder = \"threshold\", penalty = 0.0, whiten = false, pooling = \"mean\" }\n";
  }
  write_spec(spec);
  run();
  const std::vector<Matrix> measured = measured_scores();
  CHECK(train().out == fmt::format("accuracy {:.2f}% on 70 test images\n", record().value));

  const ImageSet images = load_dataset({.name = "cifar10"}, path() / "datasets").test;
  ByteArray array{{70, 32, 32, 3}, {}};
  for (size_t i = 0; i < 70; ++i) {
    const Pixels pixels = pixels_of(images, i);
    write(fmt::format("test/{:02}.png", i), to_png(pixels));
    array.values.insert(array.values.end(), pixels.values.begin(), pixels.values.end());
  }
  write("test.npy", to_npy(array));
  const TrainedModel model = read_model(path() / "m.model");
  CHECK(model.class_names.at(3) == "cat");
  Progress silent;
  for (const char* given : {"test.npy", "test"}) {
    // Room for some of the pictures, so that the others are decoded again.
    const GivenPictures pictures(std::vector{path() / given}, model.input_format, {.kept_bytes = 100000}, silent);
    const std::vector<Matrix> scores = score_images(model, pictures.source(), UINT64_MAX, silent);
    REQUIRE(scores.size() == stacks);
    CHECK(std::ranges::is_permutation(scores, measured));
  }
}

TEST_CASE_FIXTURE(ModelLab, "train: averaged features are the mean of a picture's and its mirror image's") {
  write_spec("data.mirror = 'average'\nlayer.1 = { features = 128, sparsity = 1 }");
  train();
  TrainedModel model = read_model(path() / "m.model");
  const ImageSet images = load_dataset({.name = "cifar10"}, path() / "datasets").test;
  std::vector<float> picture(images.shape().size());
  images.read(0, picture);
  const ImageSource picture_and_mirror{2, model.input_format.shape(), [&](size_t mirrored, std::span<float> pixels) {
                                         for (size_t i = 0; i < pixels.size(); ++i) {
                                           const size_t x = i / 3 % 32;
                                           pixels[i] = picture[mirrored == 1 ? i - (3 * x) + (3 * (31 - x)) : i];
                                         }
                                       }};
  const auto features = [&] {
    Matrix rows;
    Progress silent;
    compute_features(model.stacks[0], model.input_format, picture_and_mirror, UINT64_MAX, silent,
                     [&](const Matrix& block) { rows = block; });
    return rows;
  };
  const Matrix averaged = features();
  model.input_format.averages_mirror = false;
  const Matrix plain = features();
  CHECK(!std::ranges::equal(plain.row(0), plain.row(1)));
  CHECK(std::ranges::equal(averaged.row(0), averaged.row(1)));
  for (size_t i = 0; i < plain.cols(); ++i) CHECK(averaged(0, i) == doctest::Approx((plain(0, i) + plain(1, i)) / 2));
}

TEST_CASE_FIXTURE(ModelLab, "train: the two ways of enlarging share no stage") {
  write_spec("data.size = 41\n");
  run();
  run({"--set", "data.enlarge=area"});
  CHECK(measured_scores().size() == 1);
  run({"--set", "data.enlarge=cubic"});
  const std::vector<Matrix> both = measured_scores();
  REQUIRE(both.size() == 2);
  CHECK(both.front() != both.back());
}

TEST_CASE_FIXTURE(ModelLab, "train: with a shift, features are the mean of three views") {
  write_spec("data.shift = 2");
  train();
  TrainedModel model = read_model(path() / "m.model");
  const Matrix picture = random_matrix(32, 96, 1, true);
  const ImageSource views{3, model.input_format.shape(), [&](size_t view, std::span<float> pixels) {
                            const auto moved = [view](size_t at) {
                              return std::clamp<size_t>(at + (2 * view), 2, 33) - 2;
                            };
                            for (size_t i = 0; i < pixels.size(); ++i)
                              pixels[i] = 50 * picture(moved(i / 96), (3 * moved(i / 3 % 32)) + (i % 3));
                          }};
  const auto features = [&] {
    Matrix rows;
    Progress silent;
    compute_features(model.stacks[0], model.input_format, views, UINT64_MAX, silent,
                     [&](const Matrix& all) { rows = all; });
    return rows;
  };
  const Matrix averaged = features();
  model.stacks[0].shift = 0;
  const Matrix plain = features();
  CHECK(!std::ranges::equal(plain.row(1), averaged.row(1)));
  for (size_t i = 0; i < plain.cols(); ++i)
    CHECK(averaged(1, i) == doctest::Approx((plain(0, i) + plain(1, i) + plain(2, i)) / 3));
  CHECK_MENTIONS(run({"--set", "data.shift=32"}, 2).err, "the images are 32 × 32");
}

TEST_CASE_FIXTURE(ModelLab, "train: a model of one's own folder needs neither the folder nor the cache") {
  const Dataset data = load_dataset({.name = "cifar10"}, path() / "datasets");
  const Words names{"=a, \"b\"", "é", "z"};
  for (const auto& [part, images] : {std::pair("train", data.train), std::pair("test", data.test)}) {
    for (size_t i = 0; i < images.size(); ++i) {
      if (images.labels()[i] < 3)
        write(fmt::format("own/{}/{}/{}.jpg", part, names[images.labels()[i]], i), to_jpeg(pixels_of(images, i)));
    }
  }
  write_spec("data = { path = \"own\", size = 20, fit = \"pad\" }\n");
  train();
  CHECK(computed_by().empty());
  CHECK(record().details.text("class.0.name") == names[0]);
  const Matrix measured = measured_scores().at(0);
  std::vector<float> expected;
  for (size_t i = 0; i < measured.rows(); ++i) expected.push_back(std::ranges::max(measured.row(i)));
  fs::rename(path() / "own/test", path() / "new");
  for (const char* folder : {"own", "cache", "datasets"}) fs::remove_all(path() / folder);

  CHECK(read_model(path() / "m.model").input_format.framing == Framing::kPad);
  const std::string csv = nomp({"predict", "m.model", "new"}).out;
  std::vector<float> printed;
  for (const std::string& line : split(csv, '\n')) {
    if (line.find(".jpg") != std::string::npos) printed.push_back(std::stof(split(line, ',').back()));
  }
  CHECK(std::ranges::is_permutation(printed, expected));
  CHECK_MENTIONS(csv, R"(.jpg","'=a, ""b""",)");
  CHECK(!fs::exists(path() / "cache"));
}

TEST_CASE_FIXTURE(ModelLab, "train: after a run only the weights are computed, and threads change no byte") {
  run();
  const auto before = payloads();
  CHECK_MENTIONS(train({"--threads", "1"}).err, "cost of 1 stage:");
  CHECK(payloads().size() == before.size() + 1);
  const std::string first = read("m.model");
  train({"--threads", "3", "--cache", "fresh"});
  CHECK(read("m.model") == first);
}

TEST_CASE_FIXTURE(ModelLab, "train: weights that miss the cached scores make no model") {
  run();
  const Cache cache(path() / "cache");
  for (const auto& [key, payload] : payloads()) {
    if (kind_of(key) != "classifier") continue;
    Predictions other = Predictions::from_payload(payload);
    other.scores(0, 0) = std::nextafter(other.scores(0, 0), 9.0F);
    cache.store(key, {}, other.to_payload());
  }
  CHECK_MENTIONS(train({}, 3).err, "give another --cache");
  CHECK(!fs::exists(path() / "m.model"));
}

TEST_CASE_FIXTURE(ModelLab, "train: repeats give the first draw") {
  write_spec("protocol = { labels_per_class = 2, repeats = 3 }\n");
  run();
  const std::vector<double> values = record().details.numbers("values");
  REQUIRE(std::ranges::count(values, values[0]) == 1);
  CHECK(train().out ==
        fmt::format("accuracy {:.2f}% on 70 test images, for the first of 3 draws of labels\n", values[0]));
}

TEST_CASE_FIXTURE(ModelLab, "train: refusals come before any work, and overwrite nothing") {
  CHECK_MENTIONS(train({"--set", "protocol.folds=2"}, 2).err, "Train from a cell without protocol.folds");
  CHECK_MENTIONS(train({"--set", "kind=coding"}, 2).err, "only \"classification\"");
  CHECK_MENTIONS(train({"--set", "data.name=stl10"}, 2).err, "nomp data fetch stl10");
  CHECK_MENTIONS(train({"--memory", "1M"}, 2).err, "raise --memory");
  CHECK_MENTIONS(train({}, 2, "spec.toml").err, "would overwrite an input");
  CHECK_MENTIONS(train({}, 2, "base.toml").err, "exists and is not a model");
  CHECK_MENTIONS(train({}, 2, "datasets").err, "it is a folder");
  CHECK_MENTIONS(train({}, 2, "new/").err, "it is a folder");
  CHECK_MENTIONS(train({}, 2, "base.toml/in/m.model").err, "base.toml is not a folder");
  CHECK_MENTIONS(train({}, 2, std::string(300, 'm')).err, "cannot write");
  write_spec(std::string(kTwoRows) + "[[column]]\nlabel = \"few labels\"\n[[column]]\nlabel = \"all\"\n");
  CHECK_MENTIONS(train({}, 2).err, "but 4 of spec.toml are selected");
  CHECK_MENTIONS(train({"--row", "NOMP"}, 2).err,
                 "Pick one:\n  --row NOMP --column 'few labels'\n  --row NOMP --column all\n");
  CHECK(entries().empty());
  CHECK(read("base.toml") == kTinySpec);

  train({"--row", "OMP", "--column", "few labels"}, 0, "new/m.model");
  CHECK(read_model(path() / "new/m.model").stacks[0].layers[0].readout.value().encoder->name() == "omp");
  CHECK(!fs::exists(path() / "out"));
}

}  // namespace
}  // namespace nomp::detail

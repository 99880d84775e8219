#include "nomp/model/model_file.h"

#include <algorithm>

#include "model/fixture.h"
#include "nomp/base/parallel.h"
#include "nomp/model/predictor.h"
#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

std::string fixture_bytes() { return read_file(kModelFixture / "stripes.model"); }

std::string refusal_of(std::string_view bytes) {
  return refusal([&] { parse_model(bytes, "m"); });
}

std::vector<Matrix> predict_noise(const TrainedModel& model) {
  Progress silent;
  const ImageSource noise{1, model.input_format.shape(), [](size_t, std::span<float> pixels) {
                            Random random(1, "pixels");
                            for (float& pixel : pixels) pixel = static_cast<float>(random.below(256));
                          }};
  std::vector<Matrix> scores;
  with_threads(1, [&] { decide(scores = score_images(model, noise, size_t{4} << 20, silent)); });
  return scores;
}

Matrix weights_of(const TrainedStack& stack) {
  return dynamic_cast<const LinearScorer&>(*stack.classifier.scorer).weights;
}

/// Returns the model's bytes, with the first stored text `from` replaced and the checksum made right again.
std::string with_text_replaced(const TrainedModel& model, std::string_view from, std::string_view to) {
  std::string contents(unseal_model(to_bytes(model)).bytes);
  const std::string old = PartWriter().text(from).take();
  return seal_model(contents.replace(contents.find(old), old.size(), PartWriter().text(to).take()));
}

TEST_CASE("model file: format 1 gives back its parts") {
  const TrainedModel model = parse_model(fixture_bytes());
  CHECK(model.class_names == std::vector<std::string>{"across", "down", "zigzag, é"});
  CHECK(model.input_format.shape() == Shape{12, 12, 3});
  CHECK(model.input_format.framing == Framing::kStretch);
  CHECK_MENTIONS(model.provenance, "\nvote = 2\n");
  REQUIRE(model.stacks.size() == 2);
  const std::vector<TrainedLayer>& layers = model.stacks[1].layers;
  REQUIRE(layers.size() == 2);
  CHECK(to_settings(layers[0].readout.value().encoder).to_toml() ==
        "encoder = \"nomp\"\nexact = false\nsparsity = 2\n");
  CHECK(layers[1].readout.value().encoder->penalty == 0.05);
  CHECK(layers[1].atoms.is_sparse());
  CHECK(!model.input_format.averages_mirror);
}

TEST_CASE("model file: older formats mean the same when they are saved again") {
  const fs::path released = kModelFixture.parent_path() / "release-4d65e0c";
  for (const fs::path& file :
       {kModelFixture / "stripes.model", kAveragingModelFixture / "stripes.model", kRangeModelFixture / "stripes.model",
        released / "kernel.model", released / "logistic.model"}) {
    CAPTURE(file);
    const TrainedModel old = read_model(file);
    const TrainedModel again = parse_model(to_bytes(old));
    CHECK(again.input_format.range.has_value() == (unseal_model(read_file(file)).format == 3));
    CHECK(again.input_format.averages_mirror == old.input_format.averages_mirror);
    CHECK(again.gives_probabilities() == (file.stem() == "logistic"));
    CHECK(again.provenance == old.provenance);
    CHECK(predict_noise(again) == predict_noise(old));
  }
}

TEST_CASE("model file: formats 2 and 3 give back what they added") {
  CHECK(read_model(kAveragingModelFixture / "stripes.model").input_format.averages_mirror);
  const TrainedModel model = read_model(kRangeModelFixture / "stripes.model");
  CHECK(model.input_format.range.value().scale == Scale{0, 4095});
  CHECK(!model.input_format.range.value().has_8_bits);
}

TEST_CASE("model file: format 4 is written as it was") {
  const std::string bytes = read_file(kNamedModelFixture / "stripes.model");
  const TrainedModel model = parse_model(bytes);
  CHECK(write_fields(model.stacks.at(0).layers.at(0).readout.value()).number("blur") == 0.5);
  CHECK(model.stacks[0].layers.at(1).wiring.input_overlap == 1);
  CHECK(to_bytes(model) == bytes);
}

TEST_CASE("model file: a field that is missing has its default, and what this build lacks is named") {
  const TrainedModel model = parse_model(fixture_bytes());
  CHECK_MENTIONS(refusal_of(with_text_replaced(model, "nomp", "next")), "encoder is \"next\", which this nomp lacks");
  CHECK_MENTIONS(refusal_of(with_text_replaced(model, "linear", "next")),
                 "classifier is \"next\", which this nomp lacks");
  for (const char* field : {"twins", "pooling", "fit", "shift"})
    CHECK_MENTIONS(refusal_of(with_text_replaced(model, field, "next")), "the option next, which this nomp lacks");

  const auto without = [&](Settings fields, std::string_view name) {
    const std::string whole = PartWriter().fields(fields).take();
    fields.erase(name);
    std::string contents(unseal_model(to_bytes(model)).bytes);
    return seal_model(contents.replace(contents.find(whole), whole.size(), PartWriter().fields(fields).take()));
  };
  for (const std::string& bytes :
       {without(write_fields(model.stacks[0].layers[0].wiring), "input_overlap"),
        without(write_fields(model.input_format), "has_range"), without(write_fields(model.stacks[0]), "shift")})
    CHECK(to_bytes(parse_model(bytes)) == to_bytes(model));
  CHECK_MENTIONS(refusal_of(without(write_fields(model.input_format), "width")), "channels is missing");
}

TEST_CASE("model file: gains are kept, and so is a layer that the classifier does not see") {
  TrainedModel model = parse_model(fixture_bytes());
  TrainedStack& stack = model.stacks[0];
  for (size_t atom = 0; atom < stack.layers[0].atoms.rows(); ++atom)
    stack.layers[0].gains.push_back(static_cast<float>(atom));
  stack.layers[0].readout.reset();
  stack.layers[1].readout.value().regions.grids = {1};
  stack.classifier.scaling.inverse_maxima.resize(stack.layers[1].wiring.features);
  stack.classifier.scorer = make_linear_scorer(random_matrix(stack.layers[1].wiring.features + 1, 3, 1));
  const TrainedStack back = parse_model(to_bytes(model)).stacks[0];
  CHECK(back.layers[0].gains == stack.layers[0].gains);
  CHECK(!back.layers[0].readout);
  CHECK(weights_of(back) == weights_of(stack));
}

TEST_CASE("model file: each kind of damage is named") {
  const std::string whole = fixture_bytes();
  const auto changed = [&](size_t at, char bits) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ bits);
    return bytes;
  };
  CHECK_MENTIONS(refusal_of(""), "m is empty");
  CHECK_MENTIONS(refusal_of("title = \"a spec\"\n"), "m is not a model");
  CHECK_MENTIONS(refusal_of(std::string(whole).erase(10, 1)), "copied as text");
  for (const size_t size : {size_t{1}, size_t{13}, size_t{56}, whole.size() / 2, whole.size() - 1})
    CHECK_MENTIONS(refusal_of(whole.substr(0, size)), "m is cut off");
  CHECK_MENTIONS(refusal_of(whole + "\n"), "longer than it should be, by 1");
  for (const size_t at : {size_t{12}, size_t{24}, whole.size() / 2, whole.size() - 1})
    CHECK_MENTIONS(refusal_of(changed(at, 1)), "m is damaged: its checksum");

  std::string newer = changed(12, 4);
  CHECK_MENTIONS(refusal_of(newer), "unless the file is damaged");
  newer.resize(newer.size() - sizeof(Digest));
  newer += bytes_of(sha256(newer));
  CHECK(refusal_of(newer) == "m has format 5, but this nomp reads only up to 4: use a newer one");
}

TEST_CASE("model file: parts that do not fit together are refused under a right checksum") {
  const TrainedModel good = parse_model(fixture_bytes());
  const auto after = [&](const std::function<void(TrainedModel&, TrainedStack&)>& change) {
    TrainedModel model = good;
    change(model, model.stacks[1]);
    return refusal([&] { predict_noise(parse_model(to_bytes(model))); });
  };
  const auto with_indices = [&](const std::function<void(std::vector<uint32_t>&)>& change) {
    return after([&](TrainedModel&, TrainedStack& stack) {
      SparseMatrix atoms = stack.layers[1].atoms.sparse();
      change(atoms.indices);
      stack.layers[1].atoms = Vectors(atoms);
    });
  };
  const auto with_weights = [&](float value) {
    return after([&](TrainedModel&, TrainedStack& stack) {
      Matrix weights = weights_of(stack);
      std::ranges::fill(weights.values(), value);
      stack.classifier.scorer = make_linear_scorer(weights);
    });
  };
  using M = TrainedModel&;
  using S = TrainedStack&;
  CHECK_MENTIONS(after([](M, S) {}), "nothing was refused");
  CHECK_MENTIONS(after([](M model, S) { model.class_names.emplace_back("more"); }), "the weights should be");
  CHECK_MENTIONS(after([](M model, S) { model.stacks.clear(); }), "the number of stacks is 0");
  CHECK_MENTIONS(after([](M model, S) { model.input_format.framed.channels = 1; }), "the length of its atoms");
  CHECK_MENTIONS(after([](M model, S) { model.input_format.side = 2; }), "a layer's patch");
  CHECK_MENTIONS(after([](M model, S) { model.input_format.side = 4096; }), "of memory for its images of 4096 × 4096");
  CHECK_MENTIONS(after([](M model, S) { model.input_format.side = 4097; }), "size is 4097");
  CHECK_MENTIONS(after([](M model, S) { model.input_format.range = PixelRange{.scale = {1, 1}}; }), "not above black");
  CHECK_MENTIONS(after([](M, S stack) { stack.shift = 12; }), "the shift is 12");
  CHECK_MENTIONS(after([](M, S stack) { stack.contrast.epsilon = -1; }), "contrast_epsilon is -1");
  CHECK_MENTIONS(after([](M, S stack) { stack.layers[0].wiring.stride = 0; }), "stride is 0");
  CHECK_MENTIONS(after([](M, S stack) { stack.layers[1].wiring.input_overlap = 9; }), "input_overlap is 9");
  CHECK_MENTIONS(after([](M, S stack) { stack.layers[0].gains = {1}; }), "the gains should be");
  CHECK_MENTIONS(
      after([](M, S stack) { stack.layers[0].readout->encoder = choose_encoder(Settings().set("encoder", "omp")); }),
      "does not split them");
  CHECK_MENTIONS(
      after([](M, S stack) { stack.layers[0].readout->encoder = choose_encoder(Settings().set("sparsity", 999)); }),
      "sparsity is 999");
  CHECK_MENTIONS(after([](M, S stack) { stack.layers[1].readout->regions.grids = {9}; }), "a grid is 9");
  CHECK_MENTIONS(after([](M, S stack) { stack.layers[1].readout->pooling = Pooling::kBest; }), "has not been chosen");
  CHECK_MENTIONS(after([](M, S stack) { stack.layers[1].readout.reset(); }), "does not see the top layer");
  CHECK_MENTIONS(after([](M, S stack) { stack.whitening->mean.pop_back(); }), "the patches' means should be");
  CHECK_MENTIONS(after([](M, S stack) { stack.whitening->matrix(0, 0) = 1e30F; }), "must lie within");
  CHECK_MENTIONS(with_weights(NAN), "the weights hold nan");
  CHECK_MENTIONS(with_weights(3e38F), "overflow");
  CHECK_MENTIONS(with_indices([](auto& indices) { indices.back() = 1000; }), "the indices of atom");
  CHECK_MENTIONS(with_indices([](auto& indices) { indices[1] = indices[0]; }), "the indices of atom 0");
}

TEST_CASE("model file: whatever byte is changed and sealed, the model is refused or predicts") {
  TrainedModel small;
  SUBCASE("a linear classifier") { small = parse_model(fixture_bytes()); }
  SUBCASE("nearest neighbours") { small = read_model(kNamedModelFixture / "stripes.model"); }
  small.stacks.resize(1);
  small.provenance.clear();
  const std::string contents(unseal_model(to_bytes(small)).bytes);
  size_t refused = 0;
  size_t predicted = 0;
  for (size_t at = 0; at < contents.size(); ++at) {
    // Sizes and flags are mostly zero bytes. The arrays between them are only sampled.
    Random random(1, "mutation", at);
    if (contents.compare(at + 1, 3, "\0\0\0", 3) != 0 && random.below(20) != 0) continue;
    std::string bytes = contents;
    bytes[at] = static_cast<char>(random.below(2) == 0 ? bytes[at] ^ 1 : static_cast<char>(random.below(256)));
    ++(refusal([&] { predict_noise(parse_model(seal_model(bytes))); }) == "(nothing was refused)" ? predicted
                                                                                                  : refused);
    CHECK_MENTIONS(refusal_of(seal_model(contents.substr(0, at))), "not a usable model");
  }
  CHECK(refused > 200);
  CHECK(predicted > 200);
}

}  // namespace
}  // namespace nomp::detail

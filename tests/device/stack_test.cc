#include <mutex>

#include "device/devices.h"
#include "nomp/coding/encoder_method.h"
#include "nomp/dictionary/atoms.h"
#include "nomp/network/feature_shard.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

/// Three layers with random wiring and atoms. Without its last dictionary, it is a stack that is still being learned.
Stack random_stack(Shape image, uint64_t seed, size_t dictionaries_learned = 3) {
  Random random(seed, "stack");
  std::vector<Wiring> layers;
  for (size_t layer = 0; layer < 3; ++layer) {
    const bool split_code = random.below(2) == 0;
    layers.push_back({.patch = layer == 0 ? 2 + random.below(2) : 1 + random.below(2),
                      .stride = layer == 0 ? 1 + random.below(2) : 1,
                      .features = (9 + random.below(70)) * (split_code ? 2 : 1),
                      .split_input = layer == 0 && !split_code,
                      .split_code = split_code,
                      .input_keep = std::array{0.1, 0.6, 1.0}[random.below(3)],
                      .input_pool = layer == 1 ? 2U : 1U,
                      .input_overlap = layer == 1 ? random.below(2) : 0,
                      .input_pooling = random.below(2) == 0 ? Pooling::kMax : Pooling::kMean});
  }
  const auto sizes = lay_out(image, layers);
  std::vector<Dictionary> dictionaries;
  for (size_t layer = 0; layer < dictionaries_learned; ++layer) {
    const Matrix atoms =
        unit_rows(random_matrix(layers[layer].atoms(), sizes[layer].dimension * (layers[layer].split_input ? 2 : 1),
                                seed + layer, !layers[layer].split_code));
    dictionaries.emplace_back(layer == 0 ? Vectors(atoms) : thin_atoms(atoms, 0.3));
  }
  const size_t size = sizes.front().dimension;
  std::optional<Whitening> whitening;
  if (seed % 3 != 0) whitening = Whitening{std::vector<float>(size, 0.01F), random_matrix(size, size, seed)};
  const Contrast contrast{seed % 2 == 0 ? 10.0 : 0.0, seed % 4 < 2 ? std::nullopt : std::optional(0.3)};
  return {Preprocessor(contrast, whitening), layers, std::move(dictionaries)};
}

/// The first image is flat, so its patches are zero.
ImageSet random_images(size_t count, Shape shape) {
  std::vector<uint8_t> planes(count * shape.size());
  Random random(count, "pixels");
  for (uint8_t& value : std::span(planes).subspan(shape.size())) value = static_cast<uint8_t>(random.below(256));
  return {planes, shape};
}

Regions blurred(double blur) { return read_fields<Regions>(Settings().set("blur", blur)); }

std::vector<std::string> extract(const Stack& stack, const ImageSet& images, const EncodeOptions& more, size_t shift) {
  std::vector<Tap> taps;
  for (size_t layer = 0; layer < 3; ++layer) {
    const bool is_signed = stack.layers()[layer].split_code;
    const std::shared_ptr pursuit = make_encoder(stack.dictionary(layer), {is_signed ? "omp" : "nomp", 8});
    taps.push_back({layer, pursuit, {{1, 2}}});
    taps.push_back({layer, pursuit, blurred(0.5)});
    taps.push_back({layer,
                    make_encoder(stack.dictionary(layer),
                                 {.encoder = is_signed ? "threshold" : "relative-threshold", .penalty = 0.1}),
                    layer == 1 ? blurred(0.3) : Regions()});
  }
  if (!more.encoder.empty()) taps.insert(taps.begin() + 1, {1, make_encoder(stack.dictionary(1), more), {}});
  size_t done = 0;
  std::mutex mutex;
  auto shards = extract_shards(stack, taps, images, 0, images.size(), shift > 0, shift, [&](size_t count) {
    const std::lock_guard lock(mutex);
    done += count;
  });
  CHECK(done == images.size());
  return shards;
}

TEST_CASE("device: the features of every layer are the CPU's") {
  uint64_t handed_back = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    INFO("seed ", seed);
    const Shape shape{17, 18 + (seed % 3), seed % 2 == 0 ? 3U : 1U};
    const Stack stack = random_stack(shape, seed);
    const ImageSet images = random_images(3, shape);
    handed_back += check_same_bits([&] { return extract(stack, images, {}, seed == 5 ? 2 : 0); }).handed_back;
  }
  // Patches of four pixels run out of dimensions, so the pooling has met codes that the CPU made.
  CHECK(handed_back > 0);
}

TEST_CASE("device, large: an encoder without a kernel runs beside the pass, which is cut to fit the memory") {
  const Shape shape{17, 17, 3};
  const Stack stack = random_stack(shape, 4);
  const ImageSet images = random_images(13, shape);
  const EncodeOptions lasso{.encoder = stack.layers()[1].split_code ? "lasso" : "nonnegative-lasso", .penalty = 0.2};
  const Traffic traffic = check_same_bits([&] { return extract(stack, images, lasso, 0); }, small_device());
  CHECK(traffic.pursued > images.size() * 64);
  CHECK(traffic.waits > 60);
}

/// Keeps only the first row of each square.
struct FirstRow final : InputOption {
  void before(std::span<float> survivors, size_t y, size_t /*x*/, size_t /*side*/) const override {
    if (y > 0) std::ranges::fill(survivors, 0.0F);
  }
};
const Registered<FirstRow> kFirstRow("first-row", "", 1);

TEST_CASE("device: an option of the pooling between layers is not lost") {
  const Shape shape{17, 18, 3};
  const ImageSet images = random_images(3, shape);
  const Stack plain = random_stack(shape, 2);
  std::vector<Wiring> layers(plain.layers().begin(), plain.layers().end());
  layers[1].input_options.emplace_back(kFirstRow.make());
  std::vector<Dictionary> dictionaries;
  for (size_t layer = 0; layer < layers.size(); ++layer) dictionaries.emplace_back(plain.dictionary(layer).atoms());
  const Stack stack(plain.preprocessor(), layers, std::move(dictionaries));
  CHECK((extract(stack, images, {}, 0) != extract(plain, images, {}, 0)));
  check_same_bits([&] { return extract(stack, images, {}, 0); });
}

TEST_CASE("device: a higher layer learns from the CPU's samples") {
  const Shape shape{17, 19, 3};
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const Stack stack = random_stack(shape, seed, 2);
    const ImageSet images = random_images(4, shape);
    check_same_bits([&] { return stack.sample_inputs(images, seed, 3, 21); });
  }
}

}  // namespace
}  // namespace nomp::detail

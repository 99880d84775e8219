// The streaming stack against a twin that holds every map and loops over everything.
#include "nomp/network/stack.h"

#include "nomp/coding/encoder_method.h"
#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

using Floats = std::vector<float>;
/// By row and column.
using SlowMap = std::vector<std::vector<Floats>>;

constexpr double kAlpha = 0.05;
constexpr Shape kImage{19, 17, 3};

Floats both_signs(const Floats& values) {
  Floats split;
  for (const float sign : {1.0F, -1.0F}) {
    for (const float value : values) split.push_back(std::max(0.0F, sign * value));
  }
  return split;
}

template <class Make>
SlowMap make_map(size_t height, size_t width, const Make& make) {
  SlowMap map(height, std::vector<Floats>(width));
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) map[y][x] = make(y, x);
  }
  return map;
}

SlowMap slow_correlations(const SlowMap& input, const Wiring& layer, const Matrix& atoms, bool is_first) {
  const auto positions = [&](size_t side) { return ((side - layer.patch) / layer.stride) + 1; };
  return make_map(positions(input.size()), positions(input[0].size()), [&](size_t y, size_t x) {
    Floats patch;
    for (size_t i = 0; i < layer.patch * layer.patch; ++i) {
      std::ranges::copy(input[(y * layer.stride) + (i / layer.patch)][(x * layer.stride) + (i % layer.patch)],
                        std::back_inserter(patch));
    }
    is_first ? Contrast().normalize(patch, 1) : normalize(patch);
    if (layer.split_input) patch = both_signs(patch);
    Floats correlations;
    for (size_t atom = 0; atom < atoms.rows(); ++atom)
      correlations.push_back(static_cast<float>(slow_dot(atoms.row(atom), patch)));
    return layer.split_code ? both_signs(correlations) : correlations;
  });
}

/// The features of the positions that `inside` accepts, each less `threshold` of its position, and pooled.
template <class Inside, class Threshold>
Floats slow_pool(const SlowMap& map, Pooling pooling, const Inside& inside, const Threshold& threshold) {
  Floats pooled(map[0][0].size());
  float count = 0;
  for (size_t y = 0; y < map.size(); ++y) {
    for (size_t x = 0; x < map[y].size(); ++x) {
      if (!inside(y, x)) continue;
      count += 1;
      const float level = threshold(map[y][x]);
      for (size_t i = 0; i < pooled.size(); ++i) {
        const float value = std::max(0.0F, map[y][x][i] - level);
        pooled[i] = pooling == Pooling::kMax ? std::max(pooled[i], value) : pooled[i] + value;
      }
    }
  }
  for (float& value : pooled) value /= pooling == Pooling::kMean ? count : 1;
  return pooled;
}

SlowMap slow_next_input(const SlowMap& map, const Wiring& next) {
  const size_t side = 2 + next.input_overlap;
  const auto covers = [&](size_t square, size_t at) { return at >= 2 * square && at < (2 * square) + side; };
  return make_map(((map.size() - side) / 2) + 1, ((map[0].size() - side) / 2) + 1, [&](size_t row, size_t col) {
    return slow_pool(
        map, next.input_pooling, [&](size_t y, size_t x) { return covers(row, y) && covers(col, x); },
        [](Floats values) {
          std::ranges::sort(values, std::greater());
          return values[values.size() / 10];
        });
  });
}

/// The whole map, then its quadrants.
Floats slow_pyramid(const SlowMap& map, Pooling pooling) {
  const auto alpha = [](const Floats&) { return static_cast<float>(kAlpha); };
  Floats features = slow_pool(map, pooling, [](size_t, size_t) { return true; }, alpha);
  for (size_t quadrant = 0; quadrant < 4; ++quadrant) {
    const auto inside = [&](size_t y, size_t x) {
      return (y >= (map.size() + 1) / 2 ? 2U : 0U) + (x >= (map[0].size() + 1) / 2 ? 1U : 0U) == quadrant;
    };
    std::ranges::copy(slow_pool(map, pooling, inside, alpha), std::back_inserter(features));
  }
  return features;
}

ImageSet noise_images(size_t count, Shape shape) {
  std::vector<uint8_t> planes(count * shape.size());
  Random random(1, "pixels");
  for (uint8_t& value : planes) value = static_cast<uint8_t>(random.below(256));
  return {planes, shape, std::vector<uint32_t>(count)};
}

struct TwoLayers {
  TwoLayers(bool is_signed, Pooling between, size_t overlap = 0)
      : layers{{.patch = 3, .stride = 2, .features = 40, .split_input = !is_signed, .split_code = is_signed},
               {.patch = 2, .features = 30, .input_pool = 2, .input_overlap = overlap, .input_pooling = between}},
        atoms{unit_rows(random_matrix(is_signed ? 20 : 40, is_signed ? 27 : 54, 1, !is_signed)),
              unit_rows(random_matrix(30, 160, 2, true, 0.3))} {}

  Stack stack() const {
    std::vector<Dictionary> dictionaries;
    dictionaries.emplace_back(Vectors(atoms[0]));
    dictionaries.emplace_back(Vectors(to_sparse(atoms[1])));
    return {{{}, std::nullopt}, layers, std::move(dictionaries)};
  }
  SlowMap first_map(const Maps& images, size_t image) const {
    const auto pixel = [&](size_t y, size_t x) {
      Floats values(3);
      images.cut(image, y, x, 1, values.data());
      return values;
    };
    return slow_correlations(make_map(kImage.height, kImage.width, pixel), layers[0], atoms[0], true);
  }

  std::vector<Wiring> layers;
  std::vector<Matrix> atoms;
};

}  // namespace

TEST_CASE("stack: the paper's geometry") {
  std::vector<Wiring> layers{{.features = 3200},
                             {.patch = 2, .features = 6400, .input_pool = 2},
                             {.patch = 2, .features = 6400, .input_pool = 2}};
  const auto sides_and_fields = [&](size_t image) {
    std::vector<size_t> numbers;
    for (const LayerSizes& sizes : lay_out({image, image, 3}, layers))
      numbers.insert(numbers.end(), {sizes.output.width, sizes.field});
    return numbers;
  };
  CHECK(sides_and_fields(32) == std::vector<size_t>{27, 6, 12, 9, 5, 15});
  layers[0] = {.patch = 10, .stride = 3, .features = 3200};
  CHECK(sides_and_fields(96) == std::vector<size_t>{29, 10, 13, 19, 5, 37});
  layers[1].input_overlap = 2;
  CHECK(sides_and_fields(96) == std::vector<size_t>{29, 10, 12, 25, 5, 43});
}

TEST_CASE("stack: two layers agree with their twin") {
  const Maps images = read_images(noise_images(3, kImage), 0, 3, false);
  for (const auto& [is_signed, overlap] : {std::pair(false, 0U), {true, 0U}, {false, 1U}, {true, 2U}}) {
    const TwoLayers setup(is_signed, is_signed ? Pooling::kMean : Pooling::kMax, overlap);
    const Stack stack = setup.stack();
    const std::vector<Tap> taps{
        {0,
         make_encoder(stack.dictionary(0),
                      {.encoder = is_signed ? "threshold" : "nonnegative-threshold", .penalty = kAlpha}),
         {{1, 2}}},
        {1, make_encoder(stack.dictionary(1), {.encoder = "nonnegative-threshold", .penalty = kAlpha}), {{1, 2}}}};
    const std::vector<Pooled> pooled = stack.features(images, taps);
    for (size_t image = 0; image < images.count(); ++image) {
      const SlowMap first = setup.first_map(images, image);
      const std::vector maps{
          first, slow_correlations(slow_next_input(first, setup.layers[1]), setup.layers[1], setup.atoms[1], false)};
      for (size_t layer = 0; layer < 2; ++layer) {
        CHECK(std::ranges::max(pooled[layer].maxima.row(image)) > 0.1);
        CHECK(largest_difference(pooled[layer].maxima.row(image), slow_pyramid(maps[layer], Pooling::kMax)) < 1e-4);
        CHECK(largest_difference(pooled[layer].means.row(image), slow_pyramid(maps[layer], Pooling::kMean)) < 1e-4);
      }
    }
  }
}

TEST_CASE("stack: a sampled input of layer 2 is one of those that the whole image gives") {
  const ImageSet image = noise_images(1, kImage);
  TwoLayers setup(false, Pooling::kMax);
  SUBCASE("squares side by side") {}
  SUBCASE("squares that overlap") { setup.layers[1].input_overlap = 1; }
  const SlowMap expected =
      slow_correlations(slow_next_input(setup.first_map(read_images(image, 0, 1, false), 0), setup.layers[1]),
                        setup.layers[1], setup.atoms[1], false);
  const Stack stack = setup.stack();
  Matrix correlations;
  stack.dictionary(1).correlate(stack.sample_inputs(image, 1, 0, 70).sparse().to_dense(), correlations);
  size_t matched = 0;
  for (const auto& row : expected) {
    for (const Floats& position : row) {
      const size_t before = matched;
      for (size_t i = 0; i < correlations.rows(); ++i)
        matched += largest_difference(correlations.row(i), position) < 1e-4 ? 1 : 0;
      CHECK(matched > before);
    }
  }
  CHECK(matched == 70);
}

TEST_CASE("stack: patches keep their places in the sequence, though they are cut image by image") {
  const ImageSet images = noise_images(7, kImage);
  const Stack stack({{}, {}}, {TwoLayers(false, Pooling::kMax).layers.front()}, {});
  const Matrix all = stack.sample_inputs(images, 1, 3, 150).dense();
  for (size_t i = 0; i < all.rows(); ++i)
    CHECK(largest_difference(stack.sample_inputs(images, 1, 3 + i, 1).values(0), all.row(i)) == 0);
}

TEST_CASE("stack: an image's features have the same bits alone as among others") {
  const ImageSet images = noise_images(4, kImage);
  const Stack stack = TwoLayers(false, Pooling::kMax).stack();
  const std::vector<Tap> taps{{0, make_encoder(stack.dictionary(0), {}), {{2}}},
                              {1, make_encoder(stack.dictionary(1), {}), {{2}}}};
  const auto together = stack.features(read_images(images, 0, 4, false), taps);
  const auto alone = stack.features(read_images(images, 2, 1, false), taps);
  for (size_t tap = 0; tap < 2; ++tap)
    CHECK(largest_difference(alone[tap].means.row(0), together[tap].means.row(2)) == 0);
}

TEST_CASE("stack: taps that share an encoder run it once, and get what each would alone") {
  struct Counting final : Encoder {
    void encode(Batch& batch, CodeSink& sink) const override {
      signals += batch.signals().rows();
      inner->encode(batch, sink);
    }
    std::unique_ptr<Encoder> inner;
    mutable size_t signals = 0;
  };
  const Maps images = read_images(noise_images(2, kImage), 0, 2, false);
  const Stack stack = TwoLayers(false, Pooling::kMax).stack();
  const auto shared = std::make_shared<Counting>();
  shared->inner = make_encoder(stack.dictionary(0), {});
  const std::vector<Tap> taps{
      {0, shared, {{2}}}, {0, make_encoder(stack.dictionary(0), {.sparsity = 1}), {{2}}}, {0, shared, {{1, 3}}}};
  const auto together = stack.features(images, taps);
  CHECK(shared->signals == 2 * 9 * 8);
  for (size_t tap = 0; tap < taps.size(); ++tap)
    CHECK(together[tap].means == stack.features(images, {&taps[tap], 1})[0].means);
}

TEST_CASE("stack: mirroring flips columns and keeps channels") {
  const ImageSet image({1, 2, 3, 11, 12, 13, 21, 22, 23}, {1, 3, 3}, {0});
  CHECK(read_images(image, 0, 1, true).values == Matrix{{3, 13, 23, 2, 12, 22, 1, 11, 21}});
}

}  // namespace nomp::detail

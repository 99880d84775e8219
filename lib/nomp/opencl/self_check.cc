#include "nomp/opencl/self_check.h"

#include "nomp/base/random.h"
#include "nomp/classify/dense_rows.h"
#include "nomp/classify/gram_matrix.h"
#include "nomp/coding/coding_rule.h"
#include "nomp/dictionary/atoms.h"
#include "nomp/network/feature_shard.h"

namespace nomp::detail::opencl {
namespace {

/// From `least` to 1.
Matrix random_values(size_t rows, size_t cols, double least) {
  Matrix values(rows, cols);
  Random random(rows, "device check", cols);
  for (float& value : values.values()) value = static_cast<float>(least + ((1 - least) * random.uniform()));
  return values;
}

SparseMatrix code_signals(const CodingRule& rule) {
  Matrix atoms = random_values(530, 35, -0.5);
  Matrix signals = random_values(12, 35, -0.3);
  // The first two atoms tie, and the first signal is handed back for its length.
  std::ranges::copy(atoms.row(0), atoms.row(1).begin());
  signals(0, 0) = 1e20F;
  const Dictionary dictionary{Vectors(std::move(atoms))};
  return encode_all(dictionary, *prepare_rule(dictionary, rule), signals);
}

std::vector<std::string> extract_features(const Contrast& contrast) {
  std::vector<Dictionary> dictionaries;
  dictionaries.emplace_back(Vectors(random_values(30, 54, 0)));
  dictionaries.emplace_back(thin_atoms(random_values(21, 120, -1), 0.4));
  const Matrix mean = random_values(1, 27, -1);
  const Stack stack(
      Preprocessor(contrast, Whitening{{mean.values().begin(), mean.values().end()}, random_values(27, 27, -1)}),
      {{.patch = 3, .features = 30, .split_input = true},
       {.patch = 2, .features = 42, .split_code = true, .input_keep = 0.3, .input_pool = 2}},
      std::move(dictionaries));
  const auto blurred = read_fields<Regions>(Settings().set("blur", 0.5));
  const std::vector<Tap> taps{
      {0, prepare_rule(stack.dictionary(0), ThresholdOptions{ThresholdRule::kRelative, 0.5}), blurred},
      {1, prepare_rule(stack.dictionary(1), PursuitOptions{PursuitRule::kSigned, 4}), {{1, 2}}}};
  const Shape shape{8, 9, 3};
  const Matrix pixels = random_values(2, shape.size(), -255);
  const ImageSource images{pixels.rows(), shape, [&](size_t image, std::span<float> out) {
                             std::ranges::copy(pixels.row(image), out.begin());
                           }};
  return extract_shards(stack, taps, images, 0, images.count, false, 0, [](size_t) {});
}

std::vector<Matrix> multiply_rows() {
  const Matrix rows = random_values(29, 555, -1);
  const GramMatrix gram(rows.rows(), rows.cols(), [&](size_t row, size_t first, std::span<float> values) {
    std::ranges::copy(rows.row(row).subspan(first, values.size()), values.begin());
  });
  const DenseRows dense = DenseRows::of(rows).on_device();
  const Matrix products = dense.multiply(random_values(7, rows.cols(), -1));
  return {products, dense.combine(products), gram.multiply(products)};
}

}  // namespace

std::string find_disagreement(const Device& device) {
  const auto agrees = [&](const auto& compute) {
    return computed_on(&device, compute) == computed_on(nullptr, compute);
  };
  if (!agrees(multiply_rows)) return "products of matrices";
  for (const PursuitRule rule : {PursuitRule::kSigned, PursuitRule::kTruncating, PursuitRule::kExact}) {
    // The number of rounds decides the size of a group, and both sizes are to be checked.
    const uint64_t before = device.traffic().handed_back;
    if (!agrees([&] {
          return code_signals(
              PursuitOptions{.rule = rule, .sparsity = rule == PursuitRule::kSigned ? 40U : 14U, .residual = 0.7});
        }))
      return "the pursuit";
    // A kernel that hands every signal back has the right codes too.
    if (device.traffic().handed_back - before != 1) return "the signals that the pursuit hands back";
  }
  for (const Contrast& contrast : {Contrast(), Contrast{.channel_means = 0.3}}) {
    if (!agrees([&] { return extract_features(contrast); })) return "the features of images";
  }
  return "";
}

}  // namespace nomp::detail::opencl

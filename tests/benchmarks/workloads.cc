#include "workloads.h"

#include "harness/data/data_options.h"
#include "nomp/base/machine.h"
#include "nomp/base/parallel.h"
#include "nomp/coding/encoder_method.h"
#include "nomp/dictionary/learner.h"
#include "nomp/network/recipe.h"
#include "support/learning.h"

namespace nomp::detail {
namespace {

constexpr size_t kSamples = 400000;
constexpr size_t kSignals = 8192;
constexpr Wiring kSplit{.features = 3200, .split_input = true};
constexpr Wiring kSigned{.features = 3200, .split_code = true};
constexpr Wiring kSecond{.patch = 2, .features = 6400, .input_pool = 2};

const Preprocessor& preprocessor() {
  static const Preprocessor kFitted(
      {}, fit_whitening(Stack({{}, {}}, {kSigned}, {}).sample_inputs(benchmark_images(), 1, 0, kSamples).dense(),
                        LayerRecipe().whitening_epsilon));
  return kFitted;
}

std::vector<Dictionary> first_dictionary(const Workload& workload = split_patches()) {
  std::vector<Dictionary> dictionaries;
  dictionaries.emplace_back(workload.dictionary.atoms());
  return dictionaries;
}

Workload learn_workload(const Stack& stack, const LearnerOptions& options, size_t samples, size_t signals) {
  Workload workload{Dictionary(learn(stack.sample_inputs(benchmark_images(), 1, 0, samples), options).atoms), {}};
  unpack(stack.sample_inputs(benchmark_images(), 2, 0, signals), 0, signals, workload.signals);
  return workload;
}

SvmWorkload encode_images(size_t images) {
  constexpr size_t kClasses = 10;
  const Stack stack(preprocessor(), {kSigned}, first_dictionary(signed_patches()));
  const std::vector<Tap> taps{{0, make_encoder(stack.dictionary(0), {.encoder = "omp"}), {{2}}}};
  std::vector<SparseMatrix> each(images);
  parallel_for(images, [&](size_t image) {
    each[image].append(stack.features(read_images(benchmark_images(), image, 1, false), taps)[0].maxima.values());
  });
  SvmWorkload workload{SvmRows(images, taps[0].regions.count() * kSigned.features), Matrix(kClasses, images)};
  workload.rows.fill(
      [&](const RowVisitor& visit) { parallel_for(images, [&](size_t i) { visit(i, each[i].row(0)); }); }, 1,
      UINT64_MAX);
  for (size_t label = 0; label < kClasses; ++label) {
    for (size_t i = 0; i < images; ++i) workload.labels(label, i) = benchmark_images().labels()[i] == label ? 1 : -1;
  }
  return workload;
}

}  // namespace

const ImageSet& benchmark_images() {
  const std::string root = environment_variable("NOMP_DATA");
  static const Dataset kData = load_dataset({.name = "cifar10"}, root.empty() ? "datasets" : root);
  return kData.train;
}

const Workload& split_patches() {
  static const Workload kWork =
      learn_workload(Stack(preprocessor(), {kSplit}, {}), {.atoms = 3200, .nonnegative = true}, kSamples, kSignals);
  return kWork;
}

const Workload& signed_patches() {
  static const Workload kWork =
      learn_workload(Stack(preprocessor(), {kSigned}, {}), {.atoms = 1600}, kSamples, kSignals);
  return kWork;
}

// One round over few samples gives atoms with the real number and pattern of nonzeros, which is all that the
// product's speed depends on.
const Workload& second_layer() {
  static const Workload kWork =
      learn_workload(Stack(preprocessor(), {kSplit, kSecond}, first_dictionary()),
                     {.atoms = 6400, .rounds = 1, .nonnegative = true, .density = 0.1}, 12800, 512);
  return kWork;
}

const Stack& first_layer() {
  static const Stack kStack(preprocessor(), {kSplit}, first_dictionary());
  return kStack;
}

const SvmWorkload& pooled_features() {
  static const SvmWorkload kWork = encode_images(std::min<size_t>(5000, benchmark_images().size()));
  return kWork;
}

}  // namespace nomp::detail

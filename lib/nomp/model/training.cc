#include "nomp/model/training.h"

#include <algorithm>

#include "nomp/base/check.h"
#include "nomp/base/machine.h"
#include "nomp/classify/splits.h"
#include "nomp/model/predictor.h"
#include "nomp/network/learning.h"

namespace nomp::detail {

Training::Training(const ModelRecipe& recipe, size_t images, uint64_t its_seed)
    : mirror(recipe.mirror), shift(recipe.shift), seen(recipe.seen), classifier(recipe.classifier), seed(its_seed) {
  TrainingShape& shape = classifier.method->shape;
  shape.rows = images * (mirror == Mirror::kTrainedOn ? 2 : 1);
  for (const size_t number : seen) {
    poolings.push_back(recipe.layers[number - 1].pooling);
    shape.has_dense_codes |= recipe.layers[number - 1].encoder->has_dense_codes();
  }
}

std::vector<Pooling> Training::choices() const {
  if (std::ranges::count(poolings, Pooling::kBest) == 0) return {Pooling::kBest};
  return {Pooling::kMean, Pooling::kMax};
}

std::vector<Pooling> Training::poolings_with(Pooling best) const {
  std::vector<Pooling> chosen = poolings;
  std::ranges::replace(chosen, Pooling::kBest, best);
  return chosen;
}

TrainingSet label_rows(const ImageSet& images, std::span<const size_t> learned, size_t classes) {
  TrainingSet set{.classes = classes, .groups = groups_among(images.groups(), learned)};
  for (const size_t image : learned) set.labels.push_back(images.labels()[image]);
  return set;
}

TrainedClassifier train_on_features(const Training& training, std::span<const FeatureBlock> blocks,
                                    const ImageSet& images, std::span<const size_t> learned, size_t classes,
                                    const TrainingOptions& options, const ValidationFeatures& validation) {
  const std::vector<FeatureShard>& layers = blocks.front().own;
  TrainingSet set = label_rows(images, learned, classes);
  set.copies = training.mirror == Mirror::kTrainedOn ? 2 : 1;
  for (const FeatureShard& layer : layers) set.features += layer.features();
  set.validation.labels = validation.labels;
  for (const Pooling best : training.choices()) {
    set.validation.variants.emplace_back([&, poolings = training.poolings_with(best)](const RowVisitor& visitor) {
      visit_rows(validation.blocks, first_numbers(validation.labels.size()), training.view(), poolings, visitor);
    });
    set.variants.emplace_back([&, poolings = training.poolings_with(best)](const RowVisitor& visitor) {
      visit_rows(blocks, learned, training.view(), poolings, visitor);
      if (set.copies == 1) return;
      visit_rows(blocks, learned, View::kMirrored, poolings,
                 [&](size_t row, SparseRow features) { visitor(learned.size() + row, features); });
    });
  }
  TrainedClassifier classifier = train_classifier(set, training.classifier, options);

  const std::span scales(classifier.scaling.inverse_maxima);
  for (size_t i = 0, first = 0; i < layers.size(); first += layers[i++].features()) {
    if (std::ranges::max(scales.subspan(first, layers[i].features())) == 0)
      refuse("every feature of layer {0} is zero in every training image: lower layer.{0}.penalty", training.seen[i]);
  }
  return classifier;
}

TrainedStack to_trained(const Stack& stack, const ModelRecipe& recipe, Pooling best) {
  TrainedStack trained{{stack.preprocessor().contrast(), recipe.shift}, stack.preprocessor().whitening()};
  for (size_t layer = 0; layer < stack.layers().size(); ++layer)
    trained.layers.push_back({stack.layers()[layer], stack.dictionary(layer).atoms(), stack.dictionary(layer).gains()});
  for (const size_t number : recipe.seen) {
    const LayerRecipe& layer = recipe.layers[number - 1];
    trained.layers[number - 1].readout = {layer.encoder, layer.regions,
                                          layer.pooling == Pooling::kBest ? best : layer.pooling};
  }
  return trained;
}

TrainedStack train_stack(const ModelRecipe& recipe, const ImageSet& images, size_t classes, uint64_t seed,
                         size_t member) {
  const Stack stack = learn_stack(std::span(recipe.layers).first(recipe.depth()), images, stack_seed(seed, member));
  const FeatureBlock features = Extractor(to_trained(stack, recipe, Pooling::kMax), images.shape(), memory_size())
                                    .extract(images, 0, images.size(), recipe.mirror != Mirror::kUnused);
  const Training training(recipe, images.size(), seed);
  TrainedClassifier classifier = train_on_features(training, {&features, 1}, images, first_numbers(images.size()),
                                                   classes, {.seed = seed, .most_bytes = memory_size()});
  TrainedStack trained = to_trained(stack, recipe, training.choices()[classifier.chosen.variant]);
  trained.classifier = std::move(classifier);
  return trained;
}

}  // namespace nomp::detail

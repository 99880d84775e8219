// From a recipe to a trained stack. A run calls the steps one by one, and caches each.
#pragma once

#include "nomp/model/feature_rows.h"
#include "nomp/model/model.h"
#include "nomp/model/recipe.h"

namespace nomp::detail {

/// All that it takes to go from shards to a classifier.
struct Training {
  Training() = default;
  /// For about so many labelled images.
  Training(const ModelRecipe& recipe, size_t images, uint64_t its_seed);

  Mirror mirror = Mirror::kUnused;
  size_t shift = 0;
  /// The layers that are seen, counted from 1, and the pooling of each.
  std::vector<size_t> seen;
  std::vector<Pooling> poolings;
  ClassifierRecipe classifier;
  uint64_t seed = 1;

  /// What `kBest` can stand for, in the order of a classifier's variants. Only itself, if no layer asks for it.
  std::vector<Pooling> choices() const;
  std::vector<Pooling> poolings_with(Pooling best) const;
  View view() const { return mirror == Mirror::kAveraged ? View::kAveraged : View::kOwn; }
};

/// The labels and groups of the images at the ascending indices `learned`, still without their features.
TrainingSet label_rows(const ImageSet& images, std::span<const size_t> learned, size_t classes);

/// The features of a validation set's images, and their labels.
struct ValidationFeatures {
  std::span<const FeatureBlock> blocks{};
  std::vector<uint32_t> labels{};
};

/// Learns from the images at the ascending indices `learned`. The `blocks` have the features of all `images`.
TrainedClassifier train_on_features(const Training& training, std::span<const FeatureBlock> blocks,
                                    const ImageSet& images, std::span<const size_t> learned, size_t classes,
                                    const TrainingOptions& options, const ValidationFeatures& validation = {});

/// Without its classifier. `best` stands in for `kBest`.
TrainedStack to_trained(const Stack& stack, const ModelRecipe& recipe, Pooling best);

/// The whole of it for one stack of the vote, in memory.
TrainedStack train_stack(const ModelRecipe& recipe, const ImageSet& images, size_t classes, uint64_t seed,
                         size_t member);

}  // namespace nomp::detail

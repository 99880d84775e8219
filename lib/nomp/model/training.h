// These steps turn a recipe into a trained stack. A run calls the steps one by one, and caches each.
#pragma once

#include "nomp/model/feature_rows.h"
#include "nomp/model/model.h"
#include "nomp/model/recipe.h"

namespace nomp::detail {

/// The options that decide how a classifier is trained on stored features.
struct Training {
  Training() = default;
  /// `images` is about the number of labelled images, by which the method chooses its solver.
  Training(const ModelRecipe& recipe, size_t images, uint64_t its_seed);

  Mirror mirror = Mirror::kUnused;
  size_t shift = 0;
  /// The layers that are seen, counted from 1, and the pooling of each.
  std::vector<size_t> seen;
  std::vector<Pooling> poolings;
  ClassifierRecipe classifier;
  uint64_t seed = 1;

  /// Returns the poolings that `kBest` can stand for, in the order of the classifier's variants. If no layer asks for
  /// `kBest`, the list has only `kBest` itself.
  std::vector<Pooling> choices() const;
  std::vector<Pooling> poolings_with(Pooling best) const;
  View view() const { return mirror == Mirror::kAveraged ? View::kAveraged : View::kOwn; }
};

/// Returns the labels and groups of the images at the ascending indices `learned`. The caller adds their features.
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

/// Returns the stack as a model holds it, still without a classifier. `best` takes the place of `kBest`.
TrainedStack to_trained(const Stack& stack, const ModelRecipe& recipe, Pooling best);

/// Does all the steps for one stack of a vote, in memory.
TrainedStack train_stack(const ModelRecipe& recipe, const ImageSet& images, size_t classes, uint64_t seed,
                         size_t member);

}  // namespace nomp::detail

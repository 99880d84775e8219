#pragma once

#include "harness/pipeline/data_facts.h"

namespace nomp::detail {

/// A spec's [protocol]: which images a classifier learns from, and which it is scored on.
struct Protocol {
  /// If this is set, the training images are cut into this many folds, which are scored in place of test images.
  std::optional<size_t> folds{};
  /// The data set's own folds say what to train on, and each scores the test images.
  bool has_official_folds = false;
  std::optional<size_t> scored_folds{};
  std::optional<size_t> labels_per_class{};
  std::optional<double> label_fraction{};
  size_t repeats = 1;
  /// These serve to choose among candidates. The images that a classifier would learn from are cut into `inner_folds`,
  /// and the first `scored_inner_folds` are scored in place of its test images. No spec sets them.
  std::optional<size_t> inner_folds{};
  size_t scored_inner_folds = 1;
  /// Data with a validation set chooses by scoring that, and needs no inner folds.
  bool scores_validation = false;

  void fields(Fields& visit);

  /// A protocol without folds counts as having one. Only official folds need `data`.
  size_t count_folds(const DataOutline& data = {}) const { return has_official_folds ? data.folds : folds.value_or(1); }
  size_t count_scored_folds(const DataOutline& data = {}) const { return scored_folds.value_or(count_folds(data)); }
  size_t training_images(const DataOutline& data) const;

  bool draws_labels() const { return labels_per_class || label_fraction; }
  bool is_choosing() const { return inner_folds || scores_validation; }
  /// A protocol that draws a few labels ignores the validation set, which would add far more than the spec allows.
  bool uses_validation(const DataOutline& data) const { return data.validation > 0 && !draws_labels(); }

  /// Returns "train", "validation" or "test".
  std::string scored_split() const;
  bool scores_test_images() const { return scored_split() == "test"; }

  /// Ascending indices of training images to learn from, and of images to score.
  struct Division {
    std::vector<size_t> learned;
    std::vector<size_t> scored;
  };
  Division divide(const Dataset& data, uint64_t seed, size_t fold, size_t repeat, size_t inner_fold = 0) const;

  /// Returns a copy that scores the validation set or inner folds. Refuses data that is too small for either.
  Protocol for_choosing(const DataFacts& data, uint64_t seed) const;

  /// Refuses a protocol that needs more images than the data has.
  void require_feasible(const DataFacts& data, uint64_t seed) const;

 private:
  /// Returns the fewest images that any class has to train on in any fold.
  size_t fewest_available(const DataFacts& data, uint64_t seed) const;
};

}  // namespace nomp::detail

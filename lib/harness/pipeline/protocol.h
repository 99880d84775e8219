#pragma once

#include "harness/pipeline/data_facts.h"

namespace nomp::detail {

/// A spec's [protocol]: which images a classifier learns from, and which it is scored on.
struct Protocol {
  /// So many folds of the training images are scored in turn, and no test image.
  std::optional<size_t> folds{};
  /// The data set's own folds say what to train on, and each scores the test images.
  bool has_official_folds = false;
  std::optional<size_t> scored_folds{};
  std::optional<size_t> labels_per_class{};
  std::optional<double> label_fraction{};
  size_t repeats = 1;
  /// To choose among candidates: what a classifier would learn from is cut into so many folds, of which the first so
  /// many are scored in turn, in place of the images that it would score. No spec sets these.
  std::optional<size_t> inner_folds{};
  size_t scored_inner_folds = 1;
  /// The same for data with a validation set, which is scored in place of those folds.
  bool scores_validation = false;

  void fields(Fields& visit);

  /// One where there are none. Only official folds need `data`.
  size_t count_folds(const DataOutline& data = {}) const { return has_official_folds ? data.folds : folds.value_or(1); }
  size_t count_scored_folds(const DataOutline& data = {}) const { return scored_folds.value_or(count_folds(data)); }
  size_t training_images(const DataOutline& data) const;

  bool draws_labels() const { return labels_per_class || label_fraction; }
  bool is_choosing() const { return inner_folds || scores_validation; }
  /// Not if only a few labels are drawn: a whole validation set would be many more labels than the spec allows.
  bool uses_validation(const DataOutline& data) const { return data.validation > 0 && !draws_labels(); }

  /// "train", "validation" or "test".
  std::string scored_split() const;
  bool scores_test_images() const { return scored_split() == "test"; }

  /// Ascending indices of training images to learn from, and of images to score.
  struct Division {
    std::vector<size_t> learned;
    std::vector<size_t> scored;
  };
  Division divide(const Dataset& data, uint64_t seed, size_t fold, size_t repeat, size_t inner_fold = 0) const;

  /// This one, scored on the validation set or on inner folds. Refuses data that is too small for any.
  Protocol for_choosing(const DataFacts& data, uint64_t seed) const;

  /// Refuses one that needs more than the data has.
  void require_feasible(const DataFacts& data, uint64_t seed) const;

 private:
  /// The fewest images that a class has to train on in any fold.
  size_t fewest_available(const DataFacts& data, uint64_t seed) const;
};

}  // namespace nomp::detail

#pragma once

#include <optional>

#include "nomp/classify/classifier.h"

namespace nomp::detail {

/// How many fifths of so many images are held out in turn.
size_t folds_to_hold_out(size_t images, const TrainingOptions& options = {});

/// What a classifier's choices are validated on: the validation set if there is one, and else training images.
class HeldOut {
 public:
  /// `training` outlives this.
  HeldOut(const TrainingSet& training, const ClassifierRecipe& recipe, const TrainingOptions& options);

  bool has_validation_set() const { return !training_->validation.labels.empty(); }

  /// A class's only image cannot be both held out and learned from, and then there is nothing to choose by.
  bool can_choose() const;

  /// The fits that one validation takes.
  size_t folds() const { return folds_; }
  /// An image is held out if this is below `folds`.
  size_t fold_of(size_t image) const { return fold_of_[image]; }

  /// Each class against the rest, without the images of each of `folds`: fold by fold, and class by class within that.
  /// A problem has ±1 for each row, times its class weight if there are any, or 0 if it is left out.
  Matrix problems(const std::vector<std::optional<size_t>>& folds) const;

  /// From 0 to 1, from the scores that each image got while it was held out.
  double accuracy(const std::function<float(size_t image, size_t label)>& score) const;
  /// The same on the validation set, for a classifier of all training rows.
  double accuracy_of(const TrainedClassifier& classifier) const;

 private:
  double accuracy(std::span<const uint32_t> labels, std::span<const size_t> predicted) const;

  const TrainingSet* training_;
  bool is_balanced_;
  size_t folds_;
  std::vector<size_t> fold_of_;
};

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "nomp/classify/classifier_method.h"
#include "nomp/classify/scorer.h"

namespace nomp::detail {

/// Images that a data set keeps apart to choose settings on. Nothing is fitted to them.
struct ValidationSet {
  std::vector<uint32_t> labels{};
  /// They are in the same order as the training set's.
  std::vector<RowSource> variants{};
};

struct TrainingSet {
  size_t features = 0;
  size_t classes = 0;
  /// There is one label for each image.
  std::vector<uint32_t> labels{};
  /// Names the first image of each image's group, and a group is held out as a whole. It is empty if there are none.
  std::vector<size_t> groups{};
  /// The number of rows for each image. Row r belongs to image r % images. An image's further rows are mirrored copies,
  /// which are never validated on, and are left out of training while the image is held out.
  size_t copies = 1;
  /// The same rows in forms to choose between, such as max and mean pooling.
  std::vector<RowSource> variants{};
  /// Without one, choices are made on training rows that are held out in turn.
  ValidationSet validation{};
};

struct ClassifierRecipe {
  Chosen<ClassifierMethod> method{};
  /// The values of C to choose from. If there are none, a linear method starts from a guess and doubles or halves C
  /// until the validation accuracy stops rising. Except with dense codes, it gives up a variant that starts far behind.
  std::vector<double> c{};
  double power = 1;
  /// In each class's problem, that class weighs as much as all the others. Choices go by the mean accuracy per class.
  bool is_balanced = false;

  void fields(Fields& visit);

  /// Returns this recipe with only one value of C and of the tuned option to choose from.
  ClassifierRecipe fixed_at(double chosen_c, double tuned) const;
};

struct TrainingOptions {
  uint64_t seed = 1;
  /// Fifths of the rows are held out in turn until this many have been, which tells apart choices that differ by
  /// about half a point.
  size_t validation_rows = 2400;
  uint64_t most_bytes = UINT64_MAX;

  /// Each validation that starts afresh goes through this under a name of its own, so that a caller can keep its
  /// accuracy across a restart.
  using Validation = std::function<double()>;
  std::function<double(const std::string& name, const Validation&)> remember =
      [](const std::string&, const Validation& validation) { return validation(); };
  /// It is called with a guess at the share of the work that is done.
  std::function<void(double)> progress = [](double) {};
  /// The number of rows that the caller will score afterwards. If that takes long, `progress` leaves a share for it.
  size_t scored_rows = 0;
};

/// One combination of a classifier's choices.
struct Trial {
  size_t variant = 0;
  /// These two are 0 for a method without a C, or without a tuned option.
  double c = 0;
  double tuned = 0;
  /// The share of the held-out rows that it got right.
  double accuracy = 0;
};

struct TrainedClassifier {
  Scaling scaling{};
  std::shared_ptr<const Scorer> scorer{};
  /// Its scores are the logarithms of the odds of each class against the rest.
  bool scores_log_odds = false;

  /// The rest tells how training went, and is not written. There are no trials if there was nothing to choose.
  Trial chosen{};
  std::vector<Trial> trials{};
  /// The number of classes whose final fit stopped short of its tolerance.
  size_t unconverged = 0;

  /// Returns a score for each class and each of `count` unscaled rows of the chosen variant.
  Matrix score(size_t count, const RowSource& rows) const { return scorer->score(count, scaling.apply(rows)); }

  /// Writes all that it takes to score, in the same way for the cache and for a model.
  void write(PartWriter& out) const;
  static TrainedClassifier read(PartReader& in, size_t features, size_t classes);
};

TrainedClassifier train_classifier(const TrainingSet& training, const ClassifierRecipe& recipe,
                                   const TrainingOptions& options = {});

/// Turns log odds into each class's probability against the rest, scaled so that each row sums to 1.
Matrix to_probabilities(Matrix scores);

double percent_right(std::span<const uint32_t> predicted, std::span<const uint32_t> labels);

}  // namespace nomp::detail

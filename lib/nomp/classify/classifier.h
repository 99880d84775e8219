#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "nomp/classify/classifier_method.h"
#include "nomp/classify/kernel/kernel.h"

namespace nomp::detail {

/// Images that a data set keeps apart to choose settings on. Nothing is fitted to them.
struct ValidationSet {
  std::vector<uint32_t> labels{};
  /// As those of the training set.
  std::vector<RowSource> variants{};
};

struct TrainingSet {
  size_t features = 0;
  size_t classes = 0;
  /// One for each image.
  std::vector<uint32_t> labels{};
  /// For each image, the first of its group, which it is held out with. Empty if each is alone.
  std::vector<size_t> groups{};
  /// Rows for each image. Row r belongs to image r % images; those past the first are mirrored copies, which are
  /// never validated on and never trained on while their image is.
  size_t copies = 1;
  /// The same rows in forms to choose between, such as max and mean pooling.
  std::vector<RowSource> variants{};
  /// Without one, choices are made on training rows that are held out in turn.
  ValidationSet validation{};
};

struct ClassifierRecipe {
  Chosen<ClassifierMethod> method{};
  /// The values of C to choose from. Empty, for a linear method: from a first guess, each variant climbs through the
  /// powers of two until its validation accuracy stops rising. Except with dense codes, one that starts far behind is
  /// given up.
  std::vector<double> c{};
  double power = 1;
  /// In each class's problem, that class weighs as much as all the others. Choices go by the mean accuracy per class.
  bool is_balanced = false;

  void fields(Fields& visit);

  /// With nothing left to search for. `gamma` is 0 for a method without a kernel.
  ClassifierRecipe fixed_at(double chosen_c, double gamma) const;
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
  /// Told a guess at the share of the work that is done.
  std::function<void(double)> progress = [](double) {};
  /// The rows that the caller then scores. Where that takes long, `progress` leaves its share for it.
  size_t scored_rows = 0;
};

struct Trial {
  size_t variant;
  double c;
  /// On validation rows, from 0 to 1.
  double accuracy;
  /// 0 without a kernel.
  double gamma = 0;
};

/// For each class, a linear function of the scaled features, or of their kernel with each centre.
struct TrainedClassifier {
  size_t variant = 0;
  double c = 0;
  Scaling scaling{};
  std::shared_ptr<const Kernel> kernel{};
  /// A row for each feature and one for the bias, or for each centre; a column for each class.
  Matrix weights{};
  /// Its scores are the logarithms of the odds of each class against the rest.
  bool scores_log_odds = false;
  /// What the choice was made from. Empty if there was none to make.
  std::vector<Trial> trials{};
  /// The classes whose final fit stopped short of its tolerance.
  size_t unconverged = 0;

  /// Rows × classes, for `count` rows of unscaled features of the chosen variant.
  Matrix score(size_t count, const RowSource& rows) const;
};

TrainedClassifier train_classifier(const TrainingSet& training, const ClassifierRecipe& recipe,
                                   const TrainingOptions& options = {});

/// From log odds, a row for each image: each class's probability against the rest, scaled so that they sum to 1.
Matrix to_probabilities(Matrix scores);

double percent_right(std::span<const uint32_t> predicted, std::span<const uint32_t> labels);

}  // namespace nomp::detail

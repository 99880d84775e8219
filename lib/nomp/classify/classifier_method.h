#pragma once

#include "nomp/base/fields.h"

namespace nomp::detail {

struct ClassifierRecipe;
struct TrainedClassifier;
struct TrainingOptions;
struct TrainingSet;

/// What a method may choose its solver by, known before the features are.
struct TrainingShape {
  size_t rows = 0;
  /// The rows are then stored dense and centred.
  bool has_dense_codes = false;
};

/// For estimates.
struct TrainingSize {
  double features;
  double row_nonzeros;
  double classes;
  double variants;
  /// 0 if the method chooses its own.
  size_t c_values;
  /// The fifths of the rows that a validation holds out in turn.
  double folds;
  /// The rows that are scored afterwards.
  double scored;
};

struct TrainingCost {
  double seconds;
  /// Besides the rows.
  double bytes;
  /// What a model keeps besides the weights.
  double kept_bytes = 0;
};

class ClassifierMethod : public Method {
 public:
  static constexpr std::string_view kFamily = "classifier";

  /// Chooses the variant and its own settings on held-out training rows, then fits all rows. The same bits at any
  /// thread count.
  virtual TrainedClassifier train(const TrainingSet& training, const ClassifierRecipe& recipe,
                                  const TrainingOptions& options) const = 0;

  /// Whether a score is the logarithm of the odds of its class against the rest.
  virtual bool scores_log_odds() const { return false; }

  /// Whether its large products run on a device, if there is one.
  virtual bool has_kernel() const { return false; }

  virtual double row_bytes(double nonzeros, double features) const = 0;
  virtual TrainingCost cost(const TrainingSize& size) const = 0;

  TrainingShape shape;
};

}  // namespace nomp::detail

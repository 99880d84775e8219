#pragma once

#include "nomp/classify/classifier_method.h"
#include "nomp/classify/scorer.h"

namespace nomp::detail {

/// The rows that one fit learns from.
struct LabelledRows {
  size_t features;
  /// The rows are scaled, and numbered from 0.
  RowSource rows;
  std::vector<uint32_t> labels;
  /// How much one row of each class counts. All are 1 unless the classes are balanced.
  std::vector<float> class_weights;
  /// The most memory that the fit may take.
  uint64_t most_bytes;
};

/// A classifier with a scorer of its own. Scaling, holding rows out, and choosing the variant and the tuned option are
/// done for it, by fitting anew for each trial and fold.
class NonlinearMethod : public ClassifierMethod {
 public:
  /// Fits the rows with this value of the tuned option. The bits must be the same at any thread count.
  virtual std::shared_ptr<const Scorer> fit(const LabelledRows& given, double tuned) const = 0;

  TrainedClassifier train(const TrainingSet& training, const ClassifierRecipe& recipe,
                          const TrainingOptions& options) const final;
  bool has_c() const final { return false; }
};

}  // namespace nomp::detail

#pragma once

#include "nomp/classify/held_out.h"

namespace nomp::detail {

/// Trains one classifier. It tries each combination of variant, tuned option and C on held-out rows, and then fits all
/// rows with the best. A subclass does the fitting, and may keep what several trials share.
class Search {
 public:
  virtual ~Search() = default;

  TrainedClassifier run();

 protected:
  /// The first three arguments must outlive this. `cs` is {0} for a method without a C, and is empty if the subclass
  /// finds its own values.
  Search(const TrainingSet& training, const ClassifierRecipe& recipe, const TrainingOptions& options,
         std::vector<double> cs);

  /// Fits all rows. The result needs only its scaling, its scorer and its count of unconverged classes.
  virtual TrainedClassifier fit(const Trial& trial) = 0;
  /// Returns the trial's accuracy on held-out rows, from 0 to 1.
  virtual double validate(const Trial& trial) = 0;

  virtual std::vector<double> values_of_c(size_t /*variant*/) { return cs_; }
  /// Whether an accuracy that an interrupted run remembered may stand in for validating this trial.
  virtual bool may_skip(const Trial& /*trial*/) { return true; }
  /// Is called after each trial, to report progress.
  virtual void count_trial(bool was_skipped) = 0;
  /// Is called once every combination has been tried, and may try more.
  virtual void refine() {}

  /// Whether there is more than one combination, and there are rows to choose between them on.
  bool has_choice() const;
  /// Validates the trial and adds it to `trials_`. Returns it with its accuracy.
  Trial try_out(Trial trial);
  /// Returns the most accurate trial so far, and among equals the first.
  Trial best_trial() const;

  const TrainingSet& training_;
  const ClassifierRecipe& recipe_;
  const TrainingOptions& options_;
  const HeldOut held_out_;
  const TunedOption tuned_;
  const std::vector<double> cs_;
  std::vector<Trial> trials_;
};

}  // namespace nomp::detail

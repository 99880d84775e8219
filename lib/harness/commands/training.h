// From one cell of a spec to a model, through the stages of its run.
#pragma once

#include "harness/commands/run.h"
#include "nomp/model/model.h"

namespace nomp::detail {

struct Trained {
  TrainedModel model;
  /// This is the accuracy on the test images, in percent.
  double accuracy;
  size_t images_scored;
  /// This says which of the cell's draws the model is. It is empty if there is only one.
  std::string draw;
  /// The problems that solvers left short of their tolerance.
  size_t unconverged;
};

/// Trains a model, and writes only to the cache. Exactly one cell must be selected, and it must score test images.
Trained train_model(RunOptions options, const Context& context, Progress& progress);

}  // namespace nomp::detail

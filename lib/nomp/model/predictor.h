// A model at work. It goes through the code that a run goes through, so its scores have the same bits.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "nomp/base/progress.h"
#include "nomp/model/model.h"

namespace nomp::detail {

/// Images of the shape that the model's intake gives.
struct ImageSource {
  size_t count;
  /// As ImageSet::read, and from as many threads.
  std::function<void(size_t, std::span<float>)> read;
};

/// Images × classes, for each stack. The stacks take turns, so that only one's Gram matrices are in memory. Refuses a
/// stack that would need more than `most_bytes` on the present threads.
std::vector<Matrix> score_images(const Model& model, const ImageSource& images, uint64_t most_bytes,
                                 Progress& progress);

struct Prediction {
  uint32_t label;
  /// That class's score, averaged over the stacks.
  float score;
};

std::vector<Prediction> decide(std::span<const Matrix> stack_scores);

/// Hands the scaled rows that one stack's SVM sees to `take`, in order, a block at a time.
void compute_features(const TrainedStack& stack, const Intake& intake, const ImageSource& images, uint64_t most_bytes,
                      Progress& progress, const std::function<void(const Matrix&)>& take);

}  // namespace nomp::detail

#pragma once

#include "harness/engine/agenda.h"
#include "harness/pipeline/stack_stages.h"
#include "nomp/model/model.h"
#include "nomp/model/recipe.h"

namespace nomp::detail {

/// All that is needed to put a model together from the cache, once the goal is reached.
struct ModelPlan {
  /// The stages that hold the parts of one stack of the vote.
  struct StackSources {
    StackInput input;
    std::vector<Key> layers;
    Key classifier;
    Stage weights;
  };

  Goal goal{};
  std::vector<StackSources> stacks{};
  ModelRecipe recipe{};
  InputFormat input_format{};
};

}  // namespace nomp::detail

#pragma once

#include "harness/pipeline/classifier_plan.h"
#include "harness/pipeline/ready_made.h"
#include "harness/spec/experiment.h"

namespace nomp::detail {

class Classification final : public Experiment {
 public:
  Classification();

  void fields(Fields& visit) override;
  void require_feasible(const DataFacts& facts) const override;
  bool ignores(const std::string& key) const override;

  /// The goal has the classifiers of each member of the vote in turn.
  Goal plan(Graph& graph, const DataFacts& facts) const override;
  CellOutcome read(std::span<const Entry> entries, const DataFacts& facts) const override;

  StackPlan plan_stack(Graph& graph, const DataFacts& facts, size_t member) const;
  std::vector<Key> plan_classifiers(const StackPlan& stack) const;

  ReadyMade ready_made;
  /// With ready-made features, only its classifier counts.
  ModelRecipe recipe;
  Protocol protocol;
  /// A replicate's, in place of `seed` for the stack alone.
  std::optional<uint64_t> learning_seed;

 private:
  bool draws_at_random() const override { return !ready_made.is_given(); }
};

}  // namespace nomp::detail

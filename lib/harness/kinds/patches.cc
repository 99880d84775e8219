#include "harness/kinds/patches.h"

#include "nomp/base/random.h"
#include "nomp/model/recipe.h"

namespace nomp::detail {

Matrix PatchCoder::sample(const ImageSet& images, uint64_t seed, size_t count) const {
  Wiring unsplit = layer();
  unsplit.split_input = false;
  const uint64_t fresh = Random(seed, "measured patches").bits();
  return Stack(stack_.preprocessor(), {unsplit}, {}).sample_inputs(images, fresh, 0, count).dense();
}

void PatchTask::fields(Fields& visit) {
  input.fields(visit);
  visit.method("encoder", encoder);
  visit("seed", seed);
}

void PatchExperiment::fields(Fields& visit) {
  Experiment::fields(visit);
  layer_fields(visit, layers_, false);
}

void PatchExperiment::require_feasible(const DataFacts& facts) const {
  detail::require_feasible(layers_, {}, facts.outline.shape);
}

bool PatchExperiment::ignores(const std::string& key) const {
  return key == "data.test_per_class" || (!measures_codes() && is_encoder_option(key, layers_.front(), 1));
}

Goal PatchExperiment::plan_task(Graph& graph, const DataFacts& facts, PatchTask& task, size_t held,
                                double coded) const {
  const StackPlan stack = plan_stack(graph, facts);
  task.input = stack.input(stack.learning_split(), 1);
  task.encoder = layers_.front().encoder;
  task.seed = seed;
  const LayerCosts& costs = stack.costs(0);
  const CodingCost& coding = costs.coding;
  const double seconds =
      (4 * costs.cut_seconds()) + coding.seconds + (coding.correlates ? costs.shape.correlate_seconds() : 0);
  const double bytes = (4 * costs.signal_bytes()) + (24 * coding.nonzeros);
  return {
      graph.add({.stage = to_stage(task, stack.keys(1), stack.source()),
                 .label = task.name(),
                 .estimate = Estimate{.seconds = coding.prepare_seconds + (coded * seconds),
                                      .memory = stack.memory(1) + coding.bytes + (static_cast<double>(held) * bytes),
                                      .driven_by = "layer.1.features or the number of patches"}}),
      stack.add_atoms_stage()};
}

}  // namespace nomp::detail

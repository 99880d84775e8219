// What the experiments on the first layer alone have in common (the paper's section 4).
#pragma once

#include "harness/pipeline/stack_plan.h"
#include "harness/spec/experiment.h"

namespace nomp::detail {

/// Runs the first layer in two steps, so that an experiment can change the whitened patches before they are coded.
class PatchCoder {
 public:
  PatchCoder(Stack stack, const EncoderMethod& encoder)
      : stack_(std::move(stack)), encoder_(encoder.prepare(stack_.dictionary(0))) {}

  const Stack& stack() const { return stack_; }
  const Wiring& layer() const { return stack_.layers().front(); }

  /// Draws whitened patches, from another random stream than those that the dictionary learned from.
  Matrix sample(const ImageSet& images, uint64_t seed, size_t count) const;
  Matrix to_signals(const Matrix& whitened) const { return layer().split_input ? split_signs(whitened) : whitened; }
  SparseMatrix encode(const Matrix& signals) const { return encode_all(stack_.dictionary(0), *encoder_, signals); }
  size_t unconverged() const { return encoder_->unconverged(); }

 private:
  Stack stack_;
  std::unique_ptr<Encoder> encoder_;
};

/// A stage that codes patches, and yields Measurements.
struct PatchTask : Task {
  StackInput input;
  Chosen<EncoderMethod> encoder;
  uint64_t seed = 0;

  void fields(Fields& visit) override;
  DeviceUse device_use() const override {
    return encoder && encoder->has_kernel() ? DeviceUse::kPart : DeviceUse::kNone;
  }
  PatchCoder load(Work& work) const { return {input.load(work, work.stage().inputs), *encoder}; }
};

class PatchExperiment : public Experiment {
 public:
  explicit PatchExperiment(std::vector<Measure> measures) : Experiment(std::move(measures), true) {}

  void fields(Fields& visit) override;
  void require_feasible(const DataFacts& facts) const override;
  bool ignores(const std::string& key) const override;

 protected:
  /// Returns whether the value comes from codes, and not from the atoms alone.
  virtual bool measures_codes() const { return true; }

  StackPlan plan_stack(Graph& graph, const DataFacts& facts) const { return {graph, *data, facts, layers_, seed}; }

  /// Adds a task that holds `held` patches at once and codes `coded` in all, and the stages that it needs.
  Goal plan_task(Graph& graph, const DataFacts& facts, PatchTask& task, size_t held, double coded) const;

 private:
  std::vector<LayerRecipe> layers_ = std::vector<LayerRecipe>(1);
};

}  // namespace nomp::detail

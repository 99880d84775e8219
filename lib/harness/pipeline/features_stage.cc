#include "harness/pipeline/features_stage.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace nomp::detail {
namespace {

struct FeaturesTask final : Task {
  StackInput input;
  Chosen<EncoderMethod> encoder;
  Regions regions;
  size_t first = 0;
  size_t count = 0;
  bool mirrored = false;
  size_t shift = 0;
  Chosen<Corruption> corruption;

  void fields(Fields& visit) override {
    input.fields(visit);
    visit.method("encoder", encoder);
    regions.fields(visit);
    visit("first", first);
    visit("count", count);
    visit("mirrored", mirrored);
    visit("shift", shift);
    corruption_fields(visit, corruption);
  }

  Product product() const override { return Product::kImageRows; }
  DeviceUse device_use() const override { return encoder->has_kernel() ? DeviceUse::kAll : DeviceUse::kNone; }

  /// Equal for the stages of a pass that differ only in their regions.
  std::string name_of_codes() const { return write_fields(input).to_toml() + to_settings(encoder).to_toml(); }

  std::string run(Work& work) const override { return std::move(run_together(work).front()); }

  /// One pass over the shard for all of the job's layers and encoders.
  std::vector<std::string> run_together(Work& work) const override {
    const Stage& deepest =
        *std::ranges::max_element(work.stages(), {}, [](const Stage& stage) { return stage.inputs.size(); });
    const Stack stack = read_fields<StackInput>(deepest.settings).load(work, deepest.inputs);
    std::vector<Tap> taps;
    std::map<std::string, std::shared_ptr<const Encoder>> encoders;
    for (const Stage& stage : work.stages()) {
      const auto task = read_fields<FeaturesTask>(stage.settings);
      const size_t layer = task.input.wiring.size() - 1;
      auto& prepared = encoders[task.name_of_codes()];
      if (!prepared) prepared = task.encoder->prepare(stack.dictionary(layer));
      taps.push_back({layer, prepared, task.regions});
    }
    std::atomic<size_t> done = 0;
    const ImageSource images = corrupted(input.images(work), corruption);
    auto payloads = extract_shards(stack, taps, images, first, count, mirrored, shift, [&](size_t more) {
      work.report(static_cast<double>(done += more) / static_cast<double>(count));
    });
    for (size_t tap = 0; tap < taps.size(); ++tap) work.add_unconverged(taps[tap].encoder->unconverged(), tap);
    return payloads;
  }
};

const Registered<FeaturesTask> kFeaturesTask("features", "", 1);

Estimate estimate_shard(const StackPlan& stack, size_t layer, size_t count, size_t views) {
  const auto signals = [&](size_t i) {
    return static_cast<double>(views * count * stack.costs(i).sizes.output.positions());
  };
  const LayerCosts& own = stack.costs(layer);
  const Regions& regions = stack.layer(layer).regions;
  const DataOutline& data = stack.data().outline;
  Estimate estimate{.seconds = own.coding.prepare_seconds + (signals(layer) * own.coding.seconds),
                    .pass_seconds = signals(layer) *
                                    (own.cut_seconds() + (own.coding.correlates ? own.shape.correlate_seconds() : 0)),
                    .memory = stack.memory(layer + 1) + own.readout_bytes(regions, count, views),
                    .disk = own.shard_bytes(regions, count, views),
                    .all_shards_disk = own.shard_bytes(regions, data.train + data.validation + data.test, views),
                    .width = divide_up(count, Stack::kGroup),
                    .driven_by = layer_prefix(layer) + "features"};
  for (size_t i = 0; i < layer; ++i) estimate.pass_seconds += signals(i) * stack.costs(i).pass_seconds();
  return estimate;
}

}  // namespace

std::vector<Key> add_features_stages(const StackPlan& stack, size_t layer, const std::string& split, bool mirrored,
                                     size_t shift) {
  FeaturesTask task = kFeaturesTask();
  task.input = stack.input(split, layer + 1);
  task.encoder = stack.layer(layer).encoder;
  task.regions = stack.layer(layer).regions;
  task.mirrored = mirrored;
  task.shift = shift;
  task.corruption = stack.corruption();
  const std::string corruption = write_fields(task).under("corruption.").to_toml();

  const std::vector<Key> inputs = stack.keys(layer + 1);
  std::vector<std::string> pass(1);
  for (size_t i = 0; i <= layer; ++i) pass.push_back(inputs[i + 1] + write_fields(stack.input(split, i + 1)).to_toml());

  const DataOutline& data = stack.data().outline;
  const size_t images = split == "train" ? data.train : (split == "test" ? data.test : data.validation);
  std::vector<Key> keys;
  for (; task.first < images; task.first += kShardImages) {
    task.count = std::min(kShardImages, images - task.first);
    pass.front() = fmt::format("{} {} {} {}", task.first, mirrored, shift, corruption);
    keys.push_back(stack.graph().add({.stage = to_stage(task, inputs, stack.source()),
                                      .label = stack.label(fmt::format("layer {} features", layer + 1)),
                                      .estimate = estimate_shard(stack, layer, task.count, count_shifts(shift)),
                                      .pass = pass,
                                      .shared_work = task.name_of_codes()}));
  }
  return keys;
}

}  // namespace nomp::detail

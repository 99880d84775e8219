#include "harness/pipeline/stack_plan.h"

#include <fmt/format.h>

namespace nomp::detail {
namespace {

constexpr double kReadPixelSeconds = 0.7e-9;

/// For each unit of the dimension cubed.
constexpr double kEigenSeconds = 5e-9;

}  // namespace

StackPlan::StackPlan(Graph& graph, const DataOptions& options, const DataFacts& data,
                     std::span<const LayerRecipe> layers, uint64_t seed, size_t member)
    : graph_(&graph),
      options_(&options),
      data_(&data),
      layers_(layers),
      member_(member),
      seed_(stack_seed(seed, member)) {
  const auto sizes = lay_out(data.outline.shape, wiring_of(layers, layers.size()));
  for (size_t i = 0; i < layers.size(); ++i)
    costs_.emplace_back(layers[i].wiring, sizes[i], i == 0, layers[i].learner->density, &*layers[i].encoder);
  add_whitening();
  for (size_t i = 0; i < layers.size(); ++i) {
    DictionaryTask task = kDictionaryTask();
    keys_.push_back(graph.add(learning_node(task, i)));
  }
}

std::string StackPlan::label(std::string_view what) const {
  return member_ == 0 ? std::string(what) : fmt::format("{} of stack {}", what, member_ + 1);
}

StackInput StackPlan::input(const std::string& split, size_t depth) const {
  return {split,
          data_->fingerprints.text(split),
          options_->size,
          options_->enlarging,
          layers_.front().contrast,
          wiring_of(layers_, depth)};
}

std::vector<Key> StackPlan::keys(size_t depth) const {
  return {keys_.begin(), keys_.begin() + static_cast<ptrdiff_t>(depth + 1)};
}

StackPlan StackPlan::reading(const Chosen<Corruption>& corruption) const {
  StackPlan plan = *this;
  plan.corruption_ = changes_images(corruption) ? corruption : Chosen<Corruption>();
  return plan;
}

double StackPlan::memory(size_t depth) const {
  double bytes = resting_bytes(*options_, *data_);
  for (size_t i = 0; i < depth; ++i) bytes += costs_[i].bytes();
  return bytes;
}

void StackPlan::set_sampling(SamplingTask& task, size_t layer) const {
  task.input = input(learning_split(), layer);
  task.input.wiring.push_back(layers_[layer].input_wiring());
  task.seed = seed_;
  task.samples = layers_[layer].samples;
}

void StackPlan::add_whitening() {
  WhiteningTask task = kWhiteningTask();
  set_sampling(task, 0);
  task.input.wiring.front().split_input = false;
  if (layers_.front().whiten) task.epsilon = layers_.front().whitening_epsilon;

  const auto samples = static_cast<double>(task.samples);
  const auto dimension = static_cast<double>(costs_[0].sizes.dimension);
  const auto pixels = static_cast<double>(data_->outline.shape.size());
  keys_.push_back(graph_->add(
      {.stage = to_stage(task, {}, source()),
       .label = label("whitening"),
       .estimate = Estimate{.seconds = (samples * ((pixels * kReadPixelSeconds) + (2 * costs_[0].cut_seconds()))) +
                                       (dimension * dimension * dimension * kEigenSeconds),
                            .memory = memory(0) + (samples * dimension * 4) + (dimension * dimension * 48),
                            .disk = dimension * dimension * 4,
                            .driven_by = "layer.1.samples or layer.1.patch"},
       .stack = member_}));
}

Node StackPlan::learning_node(DictionaryTask& task, size_t layer) const {
  set_sampling(task, layer);
  task.learner = layers_[layer].learner;

  // One sample takes only the positions below that its field covers.
  const LayerCosts& own = costs_[layer];
  double drawing = (static_cast<double>(data_->outline.shape.size()) * kReadPixelSeconds) + own.cut_seconds();
  const auto below = lay_out({own.sizes.field, own.sizes.field, 1}, wiring_of(layers_, layer));
  for (size_t i = 0; i < layer; ++i)
    drawing += static_cast<double>(below[i].output.positions()) * costs_[i].pass_seconds();
  const auto samples = static_cast<double>(task.samples);
  const double seconds = (samples * (drawing + own.learn_seconds(*task.learner))) +
                         task.learner->extra_seconds(static_cast<double>(own.sizes.dimension));

  Stage stage = to_stage(task, keys(layer), source());
  stage.drawing_share = samples * drawing / seconds;
  return {.stage = std::move(stage),
          .label = label(fmt::format("layer {} {}", layer + 1, task.name())),
          .estimate = Estimate{.seconds = seconds,
                               .memory = memory(layer + 1) + own.learning_bytes(*task.learner, task.samples),
                               .disk = own.shape.atom_bytes(),
                               .driven_by = fmt::format("{0}samples or {0}features", layer_prefix(layer))}};
}

Key StackPlan::add_atoms_stage() const {
  AtomsTask task = kAtomsTask();
  task.input = input(learning_split(), 1);
  task.channels = data_->outline.shape.channels;
  return graph_->add({.stage = to_stage(task, keys(1), source()),
                      .label = label("picture of the atoms"),
                      .estimate = Estimate{.memory = memory(1), .width = 1, .driven_by = "layer.1.features"}});
}

}  // namespace nomp::detail

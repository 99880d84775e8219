#include "harness/commands/training.h"

#include <algorithm>

#include "harness/commands/dry_run.h"
#include "harness/data/published/catalogue.h"
#include "harness/engine/scheduler.h"
#include "harness/io/escape.h"
#include "harness/kinds/classification.h"
#include "harness/spec/candidates.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/classify/vote.h"

namespace nomp::detail {
namespace {

constexpr size_t kMostCellsListed = 30;

[[noreturn]] void refuse_several(const Run::Part& part) {
  const Study& study = part.table.study;
  std::string choices;
  for (size_t i = 0; i < std::min(part.selected.size(), kMostCellsListed); ++i) {
    const Cell& cell = study.cells[part.selected[i]];
    choices += "\n ";
    if (study.rows.size() > 1) choices += " --row " + shell_quote(cell.row);
    if (study.columns.size() > 1) choices += " --column " + shell_quote(cell.column);
  }
  if (part.selected.size() > kMostCellsListed)
    choices += fmt::format("\n  and {} more", part.selected.size() - kMostCellsListed);
  refuse("a model is made from one cell, but {} of {} are selected. Pick one:{}", part.selected.size(),
         part.table.spec.path.string(), choices);
}

Cell only_cell(const Run& run) {
  const Run::Part& part = run.parts().front();
  const std::string spec = part.table.spec.path.string();
  if (part.selected.empty()) refuse("{}: only quoted cells are selected, and those are never run", spec);
  if (part.selected.size() > 1) refuse_several(part);
  const Cell& cell = part.table.study.cells[part.selected.front()];
  const Chosen<Experiment> experiment = resolve(cell.settings).experiment;
  const auto* classifying = dynamic_cast<const Classification*>(&*experiment);
  if (classifying == nullptr)
    refuse("{}: kind is \"{}\", but only \"classification\" trains a classifier", spec, experiment->name());
  if (classifying->ready_made.is_given())
    refuse("{}: {} has ready-made features, which no model could compute for new pictures", spec, name_of(cell));
  if (classifying->protocol.folds) {
    refuse(
        "{}: {} is cross-validated, so no one classifier has its accuracy. Train from a cell without protocol.folds: "
        "it learns from all training images, and is scored on the test images.",
        spec, name_of(cell));
  }
  if (!run.missing().empty()) refuse("{}", run.missing().front().message);
  return cell;
}

std::string describe_draw(const Classification& cell, const Settings& choice) {
  const Protocol& protocol = cell.protocol;
  std::vector<std::string> parts;
  if (!choice.empty()) parts.push_back("the choice " + describe_candidate(choice));
  if (protocol.repeats > 1) parts.push_back(fmt::format("the first of {} draws of labels", protocol.repeats));
  if (protocol.has_official_folds) parts.emplace_back("the first official fold");
  if (cell.seeds.size() > 1 || cell.data->splits > 1U) parts.emplace_back("the first replicate");
  return join(parts, " in ");
}

Intake intake_of(const Classification& cell, const DataFacts& facts) {
  const DataOptions& data = *cell.data;
  return {.framed = data.is_own() ? facts.outline.shape : find_in_catalogue(data.name).outline.shape,
          .framing = data.framing,
          .side = data.is_own() ? 0 : data.size.value_or(0),
          .averages_mirror = cell.recipe.mirror == Mirror::kAveraged,
          .range = facts.range};
}

/// Where the parts of one stack of the vote lie in the cache.
struct StackSources {
  StackInput input;
  std::vector<Key> layers;
  Key classifier;
  Stage weights;
};

class Trainer {
 public:
  Trainer(Cell cell, const Context& context) : cell_(std::move(cell)), context_(context) {}

  Goal plan(Graph& graph, const Experiment& experiment, const DataFacts& data) {
    experiment_ = dynamic_cast<const Classification&>(experiment);
    data_ = data;
    sources_.clear();
    versions_ = predicting_versions_ = {};
    const size_t depth = experiment_.recipe.depth();
    Goal goal;
    for (size_t member = 0; member < experiment_.recipe.vote; ++member) {
      const StackPlan stack = experiment_.plan_stack(graph, data, member);
      const Key classifier = experiment_.plan_classifiers(stack).front();
      const Key weights = add_weights_stage(stack, classifier);
      sources_.push_back(
          {stack.input("train", depth), stack.keys(depth), classifier, graph[graph.index_of(weights)].stage});
      goal.insert(goal.end(), {weights, classifier});
      std::ranges::copy(stack.keys(depth), std::back_inserter(goal));
    }
    for (const size_t node : stages_to_run(graph, goal, [](size_t) { return false; })) {
      versions_.merge(graph[node].stage.versions);
      if (graph[node].stage.kind == "features") predicting_versions_.merge(graph[node].stage.versions);
    }
    return goal;
  }

  Trained collect(const fs::path& spec, const Settings& choice) const {
    const Settings& settings = cell_.settings;
    TrainedModel model{
        .versions = predicting_versions_, .class_names = data_.class_names, .intake = intake_of(experiment_, data_)};
    std::vector<Matrix> scores;
    std::vector<uint32_t> labels;
    std::vector<double> chosen_c;
    Settings environment;
    std::map<Key, Receipt> receipts;
    for (const StackSources& sources : sources_) {
      Work work({&sources.weights, 1}, context_, [](double) {});
      Predictions run = Predictions::from_payload(work.input(sources.classifier).payload);
      const Entry weights = work.input(sources.weights.key());
      model.stacks.push_back(to_trained(sources.input.load(work, sources.layers), experiment_.recipe, run.pooling));
      model.stacks.back().classifier = to_classifier(weights.payload);
      scores.push_back(std::move(run.scores));
      labels = std::move(run.labels);
      chosen_c.push_back(run.c);
      environment = weights.provenance.environment;
      receipts.insert(weights.provenance.receipts.begin(), weights.provenance.receipts.end());
    }
    const double accuracy = percent_right(vote(scores), labels);

    Settings summary;
    summary.set("spec", printable(spec.filename().string())).set("row", cell_.row).set("column", cell_.column);
    summary.set("accuracy", accuracy).set("images_scored", labels.size()).set("chosen_c", chosen_c);
    if (!choice.empty()) summary.set("chosen", describe_candidate(choice));
    const size_t unconverged = count_unconverged(receipts);
    if (unconverged > 0) summary.set("unconverged", unconverged);
    // These move no number, and without them the file is the same at any thread count and on any device.
    environment.erase("threads");
    environment.erase("device");
    model.provenance = fmt::format(
        "\n{}\n[settings]\n{}\n[versions]\n{}\n[data]\n{}\n[environment]\n{}", summary.to_toml(), settings.to_toml(),
        versions_.to_toml(), Settings().merge(data_.fingerprints, "fingerprint.").to_toml(), environment.to_toml());
    return {std::move(model), accuracy, labels.size(), describe_draw(experiment_, choice), unconverged};
  }

 private:
  Classification experiment_;
  Cell cell_;
  Context context_;
  DataFacts data_;
  std::vector<StackSources> sources_;
  Settings versions_;
  Settings predicting_versions_;
};

}  // namespace

Trained train_model(RunOptions options, const Context& context, Progress& progress) {
  Trainer trainer(only_cell(Run(options, context)), context);
  options.plan = [&](Graph& graph, const Experiment& cell, const DataFacts& data) {
    return trainer.plan(graph, cell, data);
  };
  Run run(options, context);
  run.require_room();
  if (const std::string cost = describe_cost(run, context); !cost.empty()) progress.say(cost);

  std::optional<Trained> trained;
  Failure failure;
  const auto failed = [&](size_t, const Failure& cause) { failure = cause; };
  const auto execute = [&](const Graph& graph, const std::vector<Goal>& goals, const GoalEvents& events) {
    run_locally(graph, goals, context, events, progress);
  };
  if (!run.choose(execute, failed).empty())
    execute(run.graph(), run.goals(),
            {[&](size_t) { trained = trainer.collect(options.specs.front(), run.plan_of(0).first_choice()); }, failed});
  if (!trained) failure.rethrow();
  return std::move(*trained);
}

}  // namespace nomp::detail

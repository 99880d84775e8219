#include "harness/commands/training.h"

#include <algorithm>

#include "harness/commands/dry_run.h"
#include "harness/data/own/names.h"
#include "harness/engine/scheduler.h"
#include "harness/io/escape.h"
#include "harness/pipeline/classifier_stage.h"
#include "harness/pipeline/model_plan.h"
#include "harness/spec/candidates.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/classify/vote.h"

namespace nomp::detail {
namespace {

constexpr size_t kMostCellsListed = 30;

[[noreturn]] void refuse_several(const Run::Part& part) {
  const Study& study = part.table.study;
  const auto flags_of = [&](size_t index) {
    std::vector<std::string> flags;
    if (study.rows.size() > 1) flags.push_back("--row " + shell_quote(study.cells[index].row));
    if (study.columns.size() > 1) flags.push_back("--column " + shell_quote(study.cells[index].column));
    return join(flags, " ");
  };
  refuse("a model is made from one cell, but {} of {} are selected. Pick one:{}", part.selected.size(),
         part.table.spec.path.string(), list_some(transformed(part.selected, flags_of), kMostCellsListed));
}

Cell only_cell(const Run& run) {
  const Run::Part& part = run.parts().front();
  const std::string spec = part.table.spec.path.string();
  run.require_selection();
  if (part.selected.size() > 1) refuse_several(part);
  const Cell& cell = part.table.study.cells[part.selected.front()];
  if (const std::string why = resolve(cell.settings).experiment->why_no_model(name_of(cell)); !why.empty())
    refuse("{}: {}", spec, why);
  run.require_data();
  return cell;
}

std::string describe_draw(const Experiment& cell, const Settings& choice) {
  const Protocol& protocol = *cell.scoring();
  std::vector<std::string> parts;
  if (!choice.empty()) parts.push_back("the choice " + describe_candidate(choice));
  if (protocol.repeats > 1) parts.push_back(fmt::format("the first of {} draws of labels", protocol.repeats));
  if (protocol.has_official_folds) parts.emplace_back("the first official fold");
  if (cell.seeds.size() > 1 || cell.data->splits > 1U) parts.emplace_back("the first replicate");
  return join(parts, " in ");
}

Trained assemble(const ModelPlan& plan, const Cell& cell, const Run& run, const Context& context) {
  const auto& [experiment, data] = run.plan_of(0).first();
  const Settings& choice = run.plan_of(0).first_choice();
  TrainedModel model{.class_names = data.class_names, .input_format = plan.input_format};
  Settings versions;
  for (const size_t index : all_stages(run.graph(), plan.goal)) {
    const Node& node = run.graph()[index];
    versions.merge(node.stage.versions);
    if (product_of(node.key) == Product::kImageRows) model.versions.merge(node.stage.versions);
  }
  std::vector<Matrix> scores;
  std::vector<uint32_t> labels;
  std::vector<double> chosen_c;
  Settings environment;
  std::map<Key, Receipt> receipts;
  for (const ModelPlan::StackSources& sources : plan.stacks) {
    Work work({&sources.weights, 1}, context, [](double) {});
    Predictions predictions = Predictions::from_payload(work.input(sources.classifier).payload);
    const Entry weights = work.input(sources.weights.key());
    model.stacks.push_back(to_trained(sources.input.load(work, sources.layers), plan.recipe, predictions.pooling));
    model.stacks.back().classifier =
        to_classifier(weights.payload, model.stacks.back().count_features(), model.class_names.size());
    scores.push_back(std::move(predictions.scores));
    labels = std::move(predictions.labels);
    chosen_c.push_back(predictions.c);
    environment = weights.provenance.environment;
    receipts.insert(weights.provenance.receipts.begin(), weights.provenance.receipts.end());
  }
  const double accuracy = percent_right(vote(scores), labels);

  Settings summary;
  summary.set("spec", printable(run.parts().front().table.spec.path.filename().string()))
      .set("row", cell.row)
      .set("column", cell.column);
  summary.set("accuracy", accuracy).set("images_scored", labels.size());
  if (chosen_c.front() > 0) summary.set("chosen_c", chosen_c);
  if (!choice.empty()) summary.set("chosen", describe_candidate(choice));
  const size_t unconverged = count_unconverged(receipts);
  if (unconverged > 0) summary.set("unconverged", unconverged);
  // These move no number, and without them the file is the same at any thread count and on any device.
  environment.erase("threads");
  environment.erase("device");
  model.provenance = fmt::format("\n{}\n[settings]\n{}\n[versions]\n{}\n[data]\n{}\n[environment]\n{}",
                                 summary.to_toml(), cell.settings.to_toml(), versions.to_toml(),
                                 Settings().merge(data.fingerprints, "fingerprint.").to_toml(), environment.to_toml());
  return {std::move(model), accuracy, labels.size(), describe_draw(*experiment, choice), unconverged};
}

}  // namespace

Trained train_model(RunOptions options, const Context& context, Progress& progress) {
  const Cell cell = only_cell(Run(options, context));
  ModelPlan plan;
  options.plan = [&](Graph& graph, const Experiment& experiment, const DataFacts& data) {
    plan = experiment.plan_model(graph, data);
    return plan.goal;
  };
  Run run(options, context);
  announce(run, context, progress);

  std::optional<Trained> trained;
  Failure failure;
  const auto failed = [&](size_t, const Failure& cause) { failure = cause; };
  const Executor execute = local_executor(context, progress);
  if (!run.choose(execute, failed).empty())
    execute(run.graph(), run.goals(), {[&](size_t) { trained = assemble(plan, cell, run, context); }, failed});
  if (!trained) failure.rethrow();
  return std::move(*trained);
}

}  // namespace nomp::detail

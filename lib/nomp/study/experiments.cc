#include "nomp/study/experiments.h"

#include <algorithm>

#include "nomp/base/text.h"
#include "nomp/classify/classifier.h"
#include "nomp/stages/classifier_stage.h"
#include "nomp/stages/measurement.h"
#include "nomp/stages/patch_stages.h"
#include "nomp/stages/theorem_stage.h"

namespace nomp::detail {
namespace {

void set_value(Record& record, const Mean& mean) {
  record.value = mean.value;
  record.spread = mean.spread;
  record.n = mean.n;
}

/// Each member's classifiers in turn.
Goal plan_classification(Graph& graph, const Settings& cell, const DataFacts& data) {
  const size_t depth = cell.counts("classifier.layers").back();
  Goal goal;
  for (size_t member = 0; member < cell.count("vote"); ++member) {
    std::ranges::copy(add_classifier_stages(StackPlan(graph, cell, data, depth, member)), std::back_inserter(goal));
  }
  goal.push_back(StackPlan(graph, cell, data, 1).add_atoms_stage());
  return goal;
}

void read_classification(std::span<const Entry> entries, Record& record) {
  const size_t runs = entries.size() / record.settings.count("vote");
  const Predictions first = Predictions::from_payload(entries.front().payload);
  std::vector<double> accuracies;
  std::vector<double> chosen_c;
  std::vector<std::string> chosen_pooling;
  std::vector<double> right(first.scores.cols());
  std::vector<double> seen(first.scores.cols());
  for (size_t run = 0; run < runs; ++run) {
    std::vector<Matrix> scores;
    std::vector<uint32_t> labels;
    for (size_t at = run; at < entries.size(); at += runs) {
      Predictions member = Predictions::from_payload(entries[at].payload);
      scores.push_back(std::move(member.scores));
      labels = std::move(member.labels);
      chosen_c.push_back(member.c);
      chosen_pooling.push_back(member.pooling);
    }
    const std::vector<uint32_t> winners = vote(scores);
    double correct = 0;
    for (size_t image = 0; image < labels.size(); ++image) {
      const double hit = winners[image] == labels[image] ? 1 : 0;
      correct += hit;
      right[labels[image]] += hit;
      seen[labels[image]] += 1;
    }
    accuracies.push_back(100 * correct / static_cast<double>(labels.size()));
  }
  set_value(record, mean_of(accuracies));

  for (size_t label = 0; label < right.size(); ++label)
    right[label] = std::round(1e4 * right[label] / std::max(seen[label], 1.0)) / 100;
  record.details.set("values", accuracies)
      .set("chosen_c", chosen_c)
      .set("class_accuracy", right)
      .set("images_scored", first.labels.size());
  if (!first.pooling.empty()) record.details.set("chosen_pooling", join(chosen_pooling));
  if (!first.trials.empty()) record.details.set("first_validation", first.trials);
}

template <Key (*kAddStage)(const StackPlan&)>
Goal plan_on_patches(Graph& graph, const Settings& cell, const DataFacts& data) {
  const StackPlan stack(graph, cell, data, 1);
  return {kAddStage(stack), stack.add_atoms_stage()};
}

Goal plan_theorem(Graph& graph, const Settings& cell, const DataFacts& /*data*/) {
  return {add_theorem_stage(graph, cell)};
}

void read_measurements(std::span<const Entry> entries, Record& record) {
  const Measurements measurements(entries.front().payload);
  set_value(record, measurements.get(measure_of(record.settings).name));
  record.details = measurements.all();
}

Measure measure(const std::string& name, const std::string& quantity, int decimals) {
  return {name, {quantity, decimals, false}};
}

}  // namespace

const std::vector<ExperimentKind>& experiment_kinds() {
  constexpr const char* kNoise = "noise tolerated, ‖n‖ / z_min";
  static const std::vector<ExperimentKind> kKinds{
      {"classification",
       "the accuracy of a linear SVM on a stack's features",
       true,
       {{"accuracy", {}}},
       plan_classification,
       read_classification},
      {"noise",
       "how far noise moves a patch's code",
       true,
       {measure("distance", "code distance", 2)},
       plan_on_patches<add_noise_stage>,
       read_measurements},
      {"rotation",
       "how alike the codes of a grating and its rotation are",
       true,
       {measure("correlation", "code correlation", 2)},
       plan_on_patches<add_rotation_stage>,
       read_measurements},
      {"coding",
       "how well and how fast patches are coded",
       true,
       {measure("residual", "relative residual", 3), measure("nonzeros", "nonzeros", 1),
        measure("time", "µs for a patch, one thread", 1), measure("coherence", "coherence", 3)},
       plan_on_patches<add_coding_stage>,
       read_measurements},
      {"theorem",
       "the noise that a pursuit tolerates, beside Theorem 1's bound",
       false,
       {measure("aimed", kNoise, 3), measure("random", kNoise, 3), measure("bound", kNoise, 3)},
       plan_theorem,
       read_measurements},
  };
  return kKinds;
}

const ExperimentKind& find_experiment(std::string_view name) { return find_named("kind", name, experiment_kinds()); }

const Measure& measure_of(const Settings& cell) {
  const ExperimentKind& kind = find_experiment(cell.text("kind"));
  return cell.has("measure") ? find_named("measure", cell.text("measure"), kind.measures) : kind.measures.front();
}

}  // namespace nomp::detail

#include <algorithm>

#include "harness/commands/cell_arguments.h"
#include "harness/commands/resources.h"
#include "harness/commands/run.h"
#include "harness/io/escape.h"
#include "harness/io/readable_name.h"
#include "harness/pipeline/ballot_stage.h"
#include "harness/pipeline/classifier_stage.h"
#include "nomp/base/check.h"
#include "nomp/model/predictor.h"

namespace nomp::commands {

using namespace detail;

namespace {

/// Returns a line for each picture that a classifier, or a vote of several, has scored. Each begins with `start`.
std::string list_predictions(const std::string& start, const CellPlan::Scoring& scoring, const Graph& graph,
                             const Cache& cache) {
  std::vector<Matrix> scores;
  // A ballot tells the winner but not the scores. Those are in the stage before it, unless the cache has lost that.
  bool has_scores = true;
  for (const Key& key : scoring.members) {
    const bool is_ballot = product_of(key) == Product::kBallot;
    std::optional<Entry> entry = cache.open(is_ballot ? graph[graph.index_of(key)].stage.inputs.front() : key);
    const auto parse = entry ? Predictions::from_payload : read_ballot;
    has_scores &= entry.has_value();
    if (!entry) entry = cache.open(key);
    if (!entry) throw LostInput(key);
    scores.push_back(parse(entry->payload).scores);
  }
  const std::vector<Prediction> predictions = decide(scores);

  const Experiment& cell = *scoring.trial->experiment;
  const Dataset& data = *scoring.trial->data.dataset;
  const std::string split = cell.scoring()->scored_split();
  const std::vector<size_t> images = cell.scoring()->divide(data, cell.seed, scoring.fold, scoring.draw).scored;
  invariant(images.size() == predictions.size());
  std::string lines;
  for (size_t i = 0; i < images.size(); ++i) {
    lines += fmt::format("{},{},{},{},{},{},{},{},{}\n", start, scoring.split + 1, scoring.seed, scoring.fold + 1,
                         scoring.draw + 1, csv_path(readable_name(name_of_image(data, split, images[i]).path)),
                         csv_field(data.class_names[split_of(data, split).labels()[images[i]]]),
                         csv_field(data.class_names[predictions[i].label]),
                         has_scores ? fmt::format("{}", predictions[i].score) : "");
  }
  return lines;
}

}  // namespace

Exit predictions(const CellArguments& arguments, const Resources& resources) {
  ConsoleProgress progress;
  const Cache cache = open_cache(resources);
  DataLoader data = open_data(resources, cache, &progress, false);
  Run run(options_of(arguments), {cache, data, memory_limit(resources)});
  run.require_selection();
  run.require_data();
  const Run::Part& part = run.parts().front();
  const auto cell_of = [&](size_t goal) -> const Cell& { return part.table.study.cells[part.selected[goal]]; };
  for (size_t goal = 0; goal < run.goals().size(); ++goal) {
    const Experiment& cell = *run.plan_of(goal).first().experiment;
    if (cell.scoring() == nullptr) refuse("kind is \"{}\", but only \"classification\" predicts", cell.name());
  }

  // Every cell is checked before the first line, so that a missing one cannot leave half a list.
  const auto collect = [&](const Graph&, const std::vector<Goal>& goals, const GoalEvents& events) {
    collect_cached(goals, cache, events);
  };
  const std::vector<size_t> settled = run.choose(collect, [](size_t, const Failure&) {});
  Graph graph;
  std::vector<std::vector<CellPlan::Scoring>> scorings;
  for (size_t goal = 0; goal < run.goals().size(); ++goal) {
    const auto is_cached = [&](const CellPlan::Scoring& scoring) { return cache.has_all(scoring.members); };
    scorings.push_back(run.plan_of(goal).plan_scorings(graph));
    if (!std::ranges::binary_search(settled, goal) || !std::ranges::all_of(scorings.back(), is_cached)) {
      refuse("the cache has no predictions for {}: run it first with the same flags, or select with --row and --column",
             name_of(cell_of(goal)));
    }
  }
  fmt::print("row,column,split,seed,fold,draw,path,label,prediction,score\n");
  for (size_t goal = 0; goal < scorings.size(); ++goal) {
    const std::string start = csv_field(cell_of(goal).row) + "," + csv_field(cell_of(goal).column);
    for (const CellPlan::Scoring& scoring : scorings[goal])
      fmt::print("{}", list_predictions(start, scoring, graph, cache));
  }
  return Exit::kDone;
}

}  // namespace nomp::commands

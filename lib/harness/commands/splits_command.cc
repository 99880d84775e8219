#include "harness/commands/cell_arguments.h"
#include "harness/commands/resources.h"
#include "harness/commands/run.h"
#include "harness/io/escape.h"
#include "harness/io/readable_name.h"
#include "harness/pipeline/protocol.h"
#include "nomp/base/check.h"
#include "nomp/model/feature_rows.h"

namespace nomp::commands {

using namespace detail;

namespace {

std::string list_split(const CellPlan::Trial& trial, size_t split) {
  const Experiment& cell = *trial.experiment;
  if (cell.scoring() == nullptr) refuse("kind is \"{}\", but only \"classification\" splits images", cell.name());
  const Dataset& data = *trial.data.dataset;
  const Protocol& protocol = *cell.scoring();
  std::string lines;
  for (size_t fold = 0; fold < protocol.count_scored_folds(trial.data.outline); ++fold) {
    for (size_t draw = 0; draw < protocol.repeats; ++draw) {
      const auto list = [&](const std::vector<size_t>& images, const std::string& from, std::string_view role) {
        for (const size_t image : images) {
          const uint32_t label = split_of(data, from).labels()[image];
          lines += fmt::format("{},{},{},{},{},{}\n", csv_path(readable_name(name_of_image(data, from, image).path)),
                               csv_field(data.class_names[label]), split + 1, fold + 1, draw + 1, role);
        }
      };
      const auto [learned, scored] = protocol.divide(data, cell.seed, fold, draw);
      list(learned, "train", "train");
      if (protocol.uses_validation(trial.data.outline))
        list(first_numbers(data.validation.size()), "validation", "validation");
      list(scored, protocol.scored_split(), "test");
    }
  }
  return lines;
}

}  // namespace

Exit splits(const CellArguments& arguments, const Resources& resources) {
  ConsoleProgress progress;
  const Cache cache = open_cache(resources);
  DataLoader data = open_data(resources, cache, &progress, false);
  const Run run(options_of(arguments), {cache, data, memory_limit(resources)});
  run.require_selection();
  run.require_data();
  const Run::Part& part = run.parts().front();
  std::string first;
  for (size_t goal = 0; goal < run.goals().size(); ++goal) {
    std::string lines;
    const auto trials = run.plan_of(goal).splits();
    for (size_t split = 0; split < trials.size(); ++split) lines += list_split(*trials[split], split);
    if (goal == 0) first = lines;
    if (lines == first) continue;
    const auto& cells = part.table.study.cells;
    refuse("{} and {} split the pictures differently: select with --row and --column",
           name_of(cells[part.selected.front()]), name_of(cells[part.selected[goal]]));
  }
  fmt::print("path,class,split,fold,draw,role\n{}", first);
  return Exit::kDone;
}

}  // namespace nomp::commands

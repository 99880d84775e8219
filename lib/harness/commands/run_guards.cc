// Refuses, before any work, a run that could not finish or that would overwrite what the user needs.
#include <algorithm>

#include "harness/commands/run.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {

void Run::require_selection() const {
  for (const Part& part : parts_) {
    if (!part.selected.empty()) continue;
    refuse("{}: only quoted cells are selected, and those are never run: select a row that nomp computes, with --row",
           part.table.spec.path.string());
  }
}

void Run::require_data() const {
  if (!missing_.empty()) refuse("{}", missing_.front().message);
}

void Run::require_room() const {
  for (size_t goal = 0; goal < goals_.size(); ++goal) {
    const auto pending = stages_to_run(graph_, goals_[goal], [&](size_t node) { return has_result(node); });
    parts_[planned_[goal].part].table.check_cell(planned_[goal].cell, [&] {
      for (const size_t index : pending) {
        const Node& node = graph_[index];
        if (node.estimate.memory > static_cast<double>(context_.memory_limit)) {
          refuse("the {} would need about {} of memory, but the limit is {}: lower {}, or raise --memory", node.label,
                 format_size(node.estimate.memory), format_size(context_.memory_limit), node.estimate.driven_by);
        }
        double disk = node.estimate.disk;
        for (const size_t input : node.inputs) disk += graph_[input].estimate.disk;
        if (disk > static_cast<double>(context_.cache.limit())) {
          refuse(
              "the {} would need about {} in the cache at once, but its limit is {}: lower {}, or raise --cache-limit "
              "and make room on its disk",
              node.label, format_size(disk), format_size(context_.cache.limit()), node.estimate.driven_by);
        }
      }
    });
  }
}

void Run::protect_pictures() const {
  for (const Part& part : parts_) {
    const auto holds = [&](const fs::path& folder) { return lies_within(part.folder, folder); };
    const auto is_same = [&](const fs::path& folder) { return holds(folder) && lies_within(folder, part.folder); };
    if (std::ranges::any_of(picture_folders_, holds) || std::ranges::any_of(data_folders_, is_same))
      refuse("the results would go to {}, among the data: give an --out that lies outside it", part.folder.string());
  }
}

void Run::protect_full_records() const {
  const std::vector<Results> stored = transformed(parts_, [](const Part& part) {
    Study on_any_images = part.table.study;
    for (Cell& cell : on_any_images.cells) cell.images.clear();
    return match_records(part.folder, std::move(on_any_images));
  });
  for (const Planned& task : planned_) {
    const auto& record = stored[task.part].cells[task.cell].record;
    if (!record || !record->full_data || task.plan.first().data.is_full) continue;
    refuse(
        "{} holds a record of {} from the full data, and {} has only a sample or another copy: give another --out or "
        "--name",
        parts_[task.part].folder.string(), name_of(parts_[task.part].table.study.cells[task.cell]),
        context_.data.root().string());
  }
}

}  // namespace nomp::detail

#include "harness/commands/dry_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/results/wording.h"
#include "nomp/base/parallel.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

struct CostLine {
  std::string label{};
  size_t stages = 0;
  size_t cached = 0;
  size_t to_run = 0;
  double seconds = 0;
  double memory = 0;
  double disk = 0;
  DeviceUse device_use = DeviceUse::kNone;
};

std::string place_of(DeviceUse use, const std::string& device) {
  if (use == DeviceUse::kNone) return "cpu";
  return use == DeviceUse::kAll ? device : device + " and cpu";
}

/// Returns a line for each label, in the order of the graph, and last a line for the total.
std::vector<CostLine> cost_lines(const Run& run, const std::vector<Goal>& goals, const Context& context) {
  const Graph& graph = run.graph();
  std::vector<CostLine> lines;
  CostLine total;
  const auto add = [&](size_t node, const std::function<void(CostLine&)>& change) {
    const std::string label = graph[node].plain_label();
    const auto line = std::ranges::find(lines, label, &CostLine::label);
    change(line == lines.end() ? lines.emplace_back(CostLine{label}) : *line);
    change(total);
  };
  const auto is_cached = [&](size_t node) { return run.has_result(node); };
  for (const size_t node : stages_to_run(graph, goals, [](size_t) { return false; })) {
    add(node, [&](CostLine& line) {
      const DeviceUse use = graph[node].stage.device_use;
      line.device_use = line.stages++ == 0 ? use : combined(line.device_use, use);
      line.cached += is_cached(node) ? 1 : 0;
    });
  }
  for (const Job& job : form_jobs(graph, stages_to_run(graph, goals, is_cached), context)) {
    const double seconds = job.estimate.seconds / static_cast<double>(std::min(thread_count(), job.estimate.width));
    const auto weight = [&](size_t node) {
      return graph[node].estimate.seconds + graph[node].estimate.pass_seconds + 1e-9;
    };
    double weights = 0;
    for (const size_t node : job.nodes) weights += weight(node);
    for (const size_t node : job.nodes) {
      add(node, [&](CostLine& line) {
        ++line.to_run;
        line.seconds += seconds * weight(node) / weights;
        line.memory = std::max(line.memory, job.estimate.memory);
        line.disk += graph[node].estimate.disk;
      });
    }
  }
  total.label = "all";
  lines.push_back(total);
  return lines;
}

std::string describe_part(const Run& run, const Run::Part& part, const Context& context) {
  std::string text = fmt::format("{}: {}, into {}\n", part.table.spec.path.string(),
                                 count_of(part.selected.size(), "cell"), part.folder.string());
  if (!part.goals.empty()) {
    constexpr std::string_view kLine = "  {:<22}{:>7}{:>8}{:>8}{:>10}{:>10}{:>10}{}\n";
    const auto place = [&](const std::string& name) { return context.has_device() ? "  " + name : ""; };
    text += fmt::format(kLine, "", "stages", "cached", "to run", "time", "memory", "disk", place("runs on"));
    for (const CostLine& line : cost_lines(run, part.goals, context)) {
      text += fmt::format(kLine, line.label, line.stages, line.cached, line.to_run, format_duration(line.seconds),
                          format_size(line.memory), format_size(line.disk),
                          place(place_of(line.device_use, context.device)));
    }
  }
  double left_out = 0;
  for (const size_t index : part.selected) {
    const Cell& cell = part.table.study.cells[index];
    if (!cell.obstacle.empty()) left_out += cell.estimated_seconds / static_cast<double>(thread_count());
  }
  if (part.goals.size() < part.selected.size()) {
    text += fmt::format("  {} cells lack their data. They would take up to {} more.\n",
                        part.selected.size() - part.goals.size(), format_duration(left_out));
  }
  return text;
}

std::string describe_cost(const Run& run, const Context& context) {
  const CostLine total = cost_lines(run, run.goals(), context).back();
  if (total.to_run == 0) return "";
  const auto limit = static_cast<double>(context.cache.limit());
  return fmt::format("Estimated cost of {}: {} on {}{}, {} of memory, {} of cache{}.", count_of(total.to_run, "stage"),
                     format_duration(total.seconds), count_of(thread_count(), "thread"),
                     context.has_device() ? " without the device" : "", format_size(total.memory),
                     format_size(total.disk),
                     total.disk > limit ? fmt::format(" ({} at a time)", format_size(limit)) : "");
}

}  // namespace

std::string describe_plan(const Run& run, const Context& context) {
  std::string text;
  for (const Run::Part& part : run.parts()) text += describe_part(run, part, context) + "\n";
  const std::string cost = describe_cost(run, context);
  return text + (cost.empty() ? "Nothing is left to compute." : cost) + "\n";
}

void announce(const Run& run, const Context& context, Progress& progress) {
  run.require_room();
  if (const std::string cost = describe_cost(run, context); !cost.empty()) progress.say(cost);
}

}  // namespace nomp::detail

#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "harness/engine/agenda.h"
#include "harness/kinds/cell_plan.h"
#include "harness/results/ballot_box.h"
#include "harness/results/results.h"
#include "harness/spec/tabulate.h"

namespace nomp::detail {

struct RunOptions {
  std::vector<fs::path> specs{};
  /// This maps a spec's path to the name that the user typed, if that was not the path.
  std::map<fs::path, std::string> typed_as{};
  Overrides overrides{};
  /// These are globs over labels. An empty list selects all.
  std::vector<std::string> rows{};
  std::vector<std::string> columns{};
  fs::path out = "out";
  /// If this is set, it names the results folder in place of the spec's name.
  std::string name{};
  /// If this is set, it plans a cell's first trial in place of its kind. The caller then runs the goals itself.
  std::function<Goal(Graph&, const Experiment&, const DataFacts&)> plan{};
};

/// A run plans the cells of one or more specs as one graph of stages, and stores their records in results folders.
class Run {
 public:
  struct Part {
    Table table;
    fs::path folder;
    /// These are the cells that were asked for, whether or not they can run.
    std::vector<size_t> selected{};
    /// Each selected cell that can run has a goal.
    std::vector<Goal> goals{};
  };
  struct Missing {
    std::string name;
    std::string message;
  };

  /// Reads and checks everything, and writes nothing. Cells whose data is missing are left out.
  Run(const RunOptions& options, const Context& context);

  const std::vector<Part>& parts() const { return parts_; }
  const Graph& graph() const { return graph_; }
  const std::vector<Goal>& goals() const { return goals_; }
  const CellPlan& plan_of(size_t goal) const { return planned_[goal].plan; }
  /// The data sets that selected cells lack.
  const std::vector<Missing>& missing() const { return missing_; }

  /// Returns whether a stage's result is in the cache, or among the ballots in a results folder.
  bool has_result(size_t node) const;
  /// Refuses a spec of which no cell that nomp computes is selected.
  void require_selection() const;
  /// Refuses a run that lacks one of its data sets.
  void require_data() const;
  /// Refuses work that the memory, or the cache's limit, cannot hold.
  void require_room() const;

  /// Runs the validation of the cells that have candidates, and plans what they chose. Returns the goals that are ready
  /// to run, which leaves out those whose validation failed or was not run.
  std::vector<size_t> choose(const Executor& executor, const decltype(GoalEvents::failed)& failed);
  /// Calls `choose`, runs the goals, and stores each record as soon as its cell is done. It reports each failure
  /// through `progress`, and returns them all.
  std::vector<Failure> execute(const Executor& executor, Progress& progress);

 private:
  struct Planned {
    size_t part;
    size_t cell;
    CellPlan plan;
    /// The cell's goal begins with these stages.
    Goal validation;
    BallotBox ballots;
  };

  static std::vector<Part> read_parts(const RunOptions& options);
  void plan_cell(size_t part, size_t index, Mistakes& mistakes);
  DataFacts find_data(Cell& cell, const Experiment& experiment, bool selected, bool is_first_trial);
  void plan_goal(size_t goal);
  std::vector<Entry> open_all(const Goal& goal) const;
  void protect_pictures() const;
  void protect_full_records() const;
  Record store(size_t goal) const;
  /// Returns a pair (goal, stack) for each stack of each vote that has work left.
  std::vector<std::pair<size_t, size_t>> stacks_to_keep(const std::vector<size_t>& goals) const;

  Context context_;
  decltype(RunOptions::plan) plan_;
  std::vector<Part> parts_;
  Graph graph_;
  std::vector<Goal> goals_;
  std::vector<Planned> planned_;
  std::vector<Missing> missing_;
  /// These are the folders of users' data, and those in them that are searched for pictures.
  std::set<fs::path> data_folders_;
  std::set<fs::path> picture_folders_;
};

}  // namespace nomp::detail

#pragma once

#include <functional>
#include <optional>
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
  /// How the user named each, where that was not by its path.
  std::map<fs::path, std::string> typed_as{};
  Overrides overrides{};
  /// Globs over labels. None: all.
  std::vector<std::string> rows{};
  std::vector<std::string> columns{};
  fs::path out = "out";
  /// Of the results folder, instead of the spec's.
  std::string name{};
  /// Plans a selected cell's first trial in place of its kind, for a caller that runs the goals itself.
  std::function<Goal(Graph&, const Experiment&, const DataFacts&)> plan{};
};

/// Cells of one or more specs on their way through one graph of stages, and into their results folders.
class Run {
 public:
  struct Part {
    Table table;
    fs::path folder;
    /// The cells asked for, whether or not they can run.
    std::vector<size_t> selected{};
    /// Of those that can.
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

  /// Whether a stage's result is in the cache, or among the ballots in a results folder.
  bool has_result(size_t node) const;
  /// Refuses a run that lacks one of its data sets.
  void require_data() const;
  /// Refuses work that the memory, or the cache's limit, cannot hold.
  void require_room() const;

  /// Runs the validation of the cells that have candidates, and gives them the goals of their choices. Returns the
  /// goals that are settled, which those that fail or that the executor passes over are not.
  std::vector<size_t> choose(const Executor& executor, const decltype(GoalEvents::failed)& failed);
  /// Chooses, and then stores each record as soon as its cell is done. Returns the failures, after saying each through
  /// `progress`.
  std::vector<Failure> execute(const Executor& executor, Progress& progress);

 private:
  struct Planned {
    size_t part;
    size_t cell;
    CellPlan plan;
    /// It starts the cell's goal.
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
  /// Each stack of each vote that has work left, as (the vote's goal, the stack).
  std::vector<std::pair<size_t, size_t>> stacks_to_keep(const std::vector<size_t>& goals) const;

  Context context_;
  decltype(RunOptions::plan) plan_;
  std::vector<Part> parts_;
  Graph graph_;
  std::vector<Goal> goals_;
  std::vector<Planned> planned_;
  std::vector<Missing> missing_;
  /// Users' data, and the folders in it that are searched for pictures.
  std::set<fs::path> data_folders_;
  std::set<fs::path> picture_folders_;
};

}  // namespace nomp::detail

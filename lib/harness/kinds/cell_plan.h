#pragma once

#include "harness/spec/experiment.h"

namespace nomp::detail {

/// A cell as its trials: an experiment for each candidate, split and seed. Most cells have one.
///
/// Each split, fold and draw of labels makes its own choice among the candidates, on the validation set or else by
/// inner folds of the images that it trains on, with the scores averaged over the seeds. Those stages have no test
/// image among their inputs.
class CellPlan {
 public:
  struct Trial {
    Chosen<Experiment> experiment;
    /// The caller finds it.
    DataFacts data{};
  };

  /// `location` is where `data.path` leads.
  CellPlan(const Settings& cell, const fs::path& location);

  std::span<Trial> trials() { return trials_; }
  /// The first trial of each split.
  std::vector<const Trial*> splits() const;
  /// The first replicate, with the first choice.
  const Trial& first() const { return trial(choice(0, 0), 0); }
  const Settings& first_choice() const { return candidates_[choice(0, 0)]; }
  void require_feasible() const;

  /// What `choose` needs. Empty if there is nothing to choose.
  Goal plan_validation(Graph& graph) const;
  void choose(std::span<const Entry> validation);

  /// What `read` needs, and perhaps last a picture of atoms. Until the choice is made, that of the first candidate.
  Goal plan(Graph& graph) const;
  CellOutcome read(std::span<const Entry> entries) const;

 private:
  size_t replicates() const { return splits_ * seeds_; }
  const Trial& trial(size_t candidate, size_t replicate) const {
    return trials_[(candidate * replicates()) + replicate];
  }
  /// For a stage of the replicate's goal, in which the folds and draws vary fastest.
  size_t choice(size_t replicate, size_t stage) const;
  CellOutcome combine(std::span<const Entry> entries) const;

  /// Each with only those of its settings that apply.
  std::vector<Settings> candidates_;
  size_t splits_ = 1;
  size_t seeds_ = 1;
  std::vector<Trial> trials_;
  /// By split, fold and draw: each candidate's score, and the best.
  std::vector<double> scores_;
  std::vector<double> choices_;
};

/// What a record's details say of its choices. All are empty if it made none.
struct Choices {
  std::vector<Settings> candidates{};
  /// For each choice, the candidate.
  std::vector<size_t> chosen{};
  /// For each choice, a score for each candidate.
  std::vector<double> scores{};
};

/// None, too, from details that are not whole.
Choices read_choices(const Settings& details);

}  // namespace nomp::detail

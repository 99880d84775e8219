#include "nomp/classify/search.h"

#include <algorithm>

namespace nomp::detail {

Search::Search(const TrainingSet& training, const ClassifierRecipe& recipe, const TrainingOptions& options,
               std::vector<double> cs)
    : training_(training),
      recipe_(recipe),
      options_(options),
      held_out_(training, recipe, options),
      tuned_(recipe.method->tuned_option()),
      cs_(std::move(cs)) {}

bool Search::has_choice() const {
  return training_.variants.size() * tuned_.values.size() * cs_.size() != 1 && held_out_.can_choose();
}

Trial Search::best_trial() const { return *std::ranges::max_element(trials_, {}, &Trial::accuracy); }

Trial Search::try_out(Trial trial) {
  bool was_skipped = true;
  const auto validation = [&] {
    was_skipped = false;
    return validate(trial);
  };
  const std::string name = fmt::format("{}-{}-{}", trial.variant, trial.tuned, trial.c);
  trial.accuracy = may_skip(trial) ? options_.remember(name, validation) : validation();
  count_trial(was_skipped);
  return trials_.emplace_back(trial);
}

TrainedClassifier Search::run() {
  Trial best{.variant = training_.variants.size() - 1};
  if (has_choice()) {
    for (size_t variant = 0; variant < training_.variants.size(); ++variant) {
      for (const double tuned : tuned_.values) {
        for (const double c : values_of_c(variant)) try_out({variant, c, tuned});
      }
    }
    refine();
    best = best_trial();
  } else {
    const auto middle = [](const std::vector<double>& values) { return values[values.size() / 2]; };
    best.c = middle(values_of_c(best.variant));
    best.tuned = middle(tuned_.values);
  }
  TrainedClassifier classifier = fit(best);
  classifier.scores_log_odds = recipe_.method->scores_log_odds();
  classifier.chosen = best;
  classifier.trials = trials_;
  return classifier;
}

}  // namespace nomp::detail

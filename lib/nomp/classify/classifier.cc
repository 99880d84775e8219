#include "nomp/classify/classifier.h"

#include <algorithm>

#include "nomp/base/check.h"

namespace nomp::detail {

void ClassifierRecipe::fields(Fields& visit) {
  visit.method("method", method, {"svm"});
  visit("c", c, between(1e-9, 1e6), "C as LIBLINEAR has it, or several to choose from on training rows.",
        "a search by factors of 2; for `kernel-ridge`, [0.5, 5, 50]");
  visit("power", power, between(0.01, 10), "Features are raised to this power after scaling to [0, 1].");
  std::optional<Value> weights = is_balanced ? std::optional(Value("balanced")) : std::nullopt;
  visit.value("class_weights", weights, {.type = Domain::Type::kWord, .words = {"none", "balanced"}},
              "With `\"balanced\"`, [a rare class counts as much as a common one](method.md#class-weights).",
              "`\"none\"`");
  is_balanced = weights == Value("balanced");
}

ClassifierRecipe ClassifierRecipe::fixed_at(double chosen_c, double gamma) const {
  ClassifierRecipe fixed = *this;
  fixed.c = {chosen_c};
  if (gamma == 0) return fixed;
  const Settings chosen = Settings().set("gamma", std::vector{gamma});
  Fields visit = Fields::reading(chosen);
  fixed.method->fields(visit);
  return fixed;
}

Matrix TrainedClassifier::score(size_t count, const RowSource& rows) const {
  if (kernel) return kernel->score(count, rows, scaling, weights);
  Matrix all(count, weights.cols());
  rows([&](size_t number, SparseRow row) {
    const auto scores = all.row(number);
    std::ranges::copy(weights.row(weights.rows() - 1), scores.begin());
    for (size_t i = 0; i < row.size(); ++i) {
      const float value = scaling.apply(row.indices[i], row.values[i]);
      const auto of_feature = weights.row(row.indices[i]);
      for (size_t label = 0; label < scores.size(); ++label) scores[label] += value * of_feature[label];
    }
  });
  return all;
}

TrainedClassifier train_classifier(const TrainingSet& training, const ClassifierRecipe& recipe,
                                   const TrainingOptions& options) {
  invariant(training.labels.size() >= 2 && !training.variants.empty());
  return recipe.method->train(training, recipe, options);
}

Matrix to_probabilities(Matrix scores) {
  std::vector<double> logs(scores.cols());
  for (size_t row = 0; row < scores.rows(); ++row) {
    // In logarithms, since every class's own probability can be too small for a double.
    std::ranges::transform(scores.row(row), logs.begin(),
                           [](double score) { return std::min(score, 0.0) - std::log1p(std::exp(-std::abs(score))); });
    const double largest = std::ranges::max(logs);
    double total = 0;
    for (const double value : logs) total += std::exp(value - largest);
    for (size_t i = 0; i < logs.size(); ++i) scores(row, i) = static_cast<float>(std::exp(logs[i] - largest) / total);
  }
  return scores;
}

double percent_right(std::span<const uint32_t> predicted, std::span<const uint32_t> labels) {
  double right = 0;
  for (size_t image = 0; image < labels.size(); ++image) right += predicted[image] == labels[image] ? 1 : 0;
  return 100 * right / static_cast<double>(labels.size());
}

}  // namespace nomp::detail

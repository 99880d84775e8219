#include "nomp/classify/linear_method.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/classify/held_out.h"

namespace nomp::detail {
namespace {

/// With sparse codes, the best C is near this over the rows' mean squared length.
constexpr double kFirstGuess = 0.5;
/// Tuning C seldom gains their variants this much accuracy over the first guess. With dense codes it often gains five
/// times as much: a few directions make up most of the rows' length, so the guess is far too small.
constexpr double kMostTuningGain = 0.015;
constexpr int kMostSteps = 10;
constexpr double kTypicalSteps = 3;
constexpr double kTypicalDenseSteps = 6;
/// A rough fit on four fifths of the rows, as a share of the final one.
constexpr double kValidationCost = 0.4;

class Trainer {
 public:
  Trainer(const LinearMethod& method, const TrainingSet& training, const ClassifierRecipe& recipe,
          const TrainingOptions& options)
      : method_(method),
        training_(training),
        recipe_(recipe),
        options_(options),
        rows_(training.labels.size() * training.copies, training.features, method.shape.has_dense_codes),
        held_out_(training, recipe, options),
        expected_fits_(method.count_fits(static_cast<double>(training.variants.size()), recipe.c.size(),
                                         static_cast<double>(held_out_.folds()))) {}

  TrainedClassifier train() {
    if (training_.variants.size() == 1 && recipe_.c.size() == 1) return fit_all(0, recipe_.c[0]);
    if (!held_out_.can_choose()) {
      load(training_.variants.size() - 1);
      return fit_all(*loaded_, recipe_.c.empty() ? first_guess() : recipe_.c[recipe_.c.size() / 2]);
    }
    for (size_t variant = 0; variant < training_.variants.size(); ++variant) {
      load(variant);
      if (recipe_.c.empty()) validate(first_guess());
      for (const double c : recipe_.c) validate(c);
    }
    if (recipe_.c.empty()) {
      const std::vector<Trial> guesses(trials_.rbegin(), trials_.rend());
      for (const Trial& guess : guesses) {
        if (method_.shape.has_dense_codes || guess.accuracy > best_trial().accuracy - kMostTuningGain) climb(guess);
      }
    }
    return fit_all(best_trial().variant, best_trial().c);
  }

 private:
  void load(size_t variant) {
    if (loaded_ != variant) scaling_ = rows_.fill(training_.variants[variant], recipe_.power, options_.most_bytes);
    loaded_ = variant;
  }

  double first_guess() const { return std::exp2(std::round(std::log2(kFirstGuess / rows_.mean_squared_length()))); }
  Trial best_trial() const { return *std::ranges::max_element(trials_, {}, &Trial::accuracy); }

  /// Downwards first, because a smaller C converges sooner. With dense codes the way is long and mostly upwards, so one
  /// step without a gain is taken for noise.
  void climb(Trial start) {
    const bool is_far = method_.shape.has_dense_codes;
    load(start.variant);
    Trial best = start;
    for (const double factor : is_far ? std::array{2.0, 0.5} : std::array{0.5, 2.0}) {
      double c = start.c;
      for (int step = 0, without_gain = 0; step < kMostSteps && without_gain < (is_far ? 2 : 1); ++step) {
        validate(c *= factor);
        without_gain = trials_.back().accuracy > best.accuracy ? 0 : without_gain + 1;
        if (without_gain == 0) best = trials_.back();
      }
      if (best.c != start.c) return;
    }
  }

  void count_fits(double fits) {
    fits_done_ += fits;
    options_.progress(std::min(fits_done_ / expected_fits_, 0.99));
  }

  Solver& solver() {
    std::unique_ptr<Solver>& of_variant = solvers_[loaded_.value()];
    if (!of_variant) of_variant = method_.prepare(rows_, options_.seed);
    return *of_variant;
  }

  double held_out_accuracy(double c) {
    if (held_out_.has_validation_set()) return held_out_.accuracy_of(fit_all(*loaded_, c));
    std::vector<std::optional<size_t>> folds(held_out_.folds());
    for (size_t fold = 0; fold < folds.size(); ++fold) folds[fold] = fold;
    const Matrix scores = solver().rough_scores(held_out_.problems(folds), c);
    return held_out_.accuracy([&](size_t image, size_t label) {
      return scores((held_out_.fold_of(image) * training_.classes) + label, image);
    });
  }

  void validate(double c) {
    const auto trial = [&] { return held_out_accuracy(c); };
    // Where a fit is the start of the next, none of them can be skipped.
    const bool stands_alone = !solver().starts_warm();
    trials_.push_back(
        {*loaded_, c, stands_alone ? options_.remember(fmt::format("{}-{}", *loaded_, c), trial) : trial()});
    count_fits(kValidationCost * static_cast<double>(held_out_.folds()));
  }

  TrainedClassifier fit_all(size_t variant, double c) {
    load(variant);
    const auto [by_class, unconverged] = solver().fit(held_out_.problems({std::nullopt}), c);
    Matrix weights(rows_.cols(), training_.classes);
    for (size_t label = 0; label < training_.classes; ++label) {
      for (size_t i = 0; i < training_.features; ++i) weights(i, label) = by_class(label, i);
      weights(training_.features, label) = rows_.bias_of(by_class.row(label));
    }
    return {variant, c, scaling_, nullptr, std::move(weights), method_.scores_log_odds(), trials_, unconverged};
  }

  const LinearMethod& method_;
  const TrainingSet& training_;
  const ClassifierRecipe& recipe_;
  const TrainingOptions& options_;
  SvmRows rows_;
  HeldOut held_out_;
  std::optional<size_t> loaded_;
  Scaling scaling_;
  /// By variant.
  std::map<size_t, std::unique_ptr<Solver>> solvers_;
  std::vector<Trial> trials_;
  double expected_fits_;
  double fits_done_ = 0;
};

}  // namespace

Matrix Solver::rough_scores(const Matrix& labels, double c) {
  const Matrix weights = fit(labels, c).weights;
  Matrix scores(labels.rows(), rows_->rows());
  parallel_for(rows_->rows(), [&](size_t index) {
    const SparseRow row = rows_->row(index);
    for (size_t problem = 0; problem < labels.rows(); ++problem) {
      double score = 0;
      for (size_t i = 0; i < row.size(); ++i) score += double{row.values[i]} * weights(problem, row.indices[i]);
      scores(problem, index) = static_cast<float>(score);
    }
  });
  return scores;
}

TrainedClassifier LinearMethod::train(const TrainingSet& training, const ClassifierRecipe& recipe,
                                      const TrainingOptions& options) const {
  return Trainer(*this, training, recipe, options).train();
}

double LinearMethod::row_bytes(double nonzeros, double features) const {
  return SvmRows::bytes_per_row(nonzeros, features);
}

double LinearMethod::count_fits(double variants, size_t c_values, double folds) const {
  if (variants == 1 && c_values == 1) return 1;
  const double steps = shape.has_dense_codes ? kTypicalDenseSteps : kTypicalSteps;
  return 1 + (variants * (c_values == 0 ? steps : static_cast<double>(c_values)) * folds * kValidationCost);
}

TrainingCost LinearMethod::cost(const TrainingSize& size) const {
  constexpr double kNonzeroSeconds = 5e-9;
  const double problem_rows = static_cast<double>(shape.rows) * size.classes;
  const double fits = count_fits(size.variants, size.c_values, size.folds);
  return {fits * problem_rows * size.row_nonzeros * kNonzeroSeconds, 16 * problem_rows};
}

}  // namespace nomp::detail

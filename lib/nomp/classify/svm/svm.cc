// The three ways of fitting the same SVMs: by the dual, sooner from a Gram matrix for few rows, and in the primal for
// dense codes.
#include <algorithm>
#include <array>

#include "nomp/base/parallel.h"
#include "nomp/classify/linear_method.h"
#include "nomp/classify/svm/dual_svm.h"
#include "nomp/classify/svm/gram_svm.h"
#include "nomp/classify/svm/primal_svm.h"
#include "nomp/coding/cost.h"

namespace nomp::detail {
namespace {

const Algorithm kDual("solver", "dual", 1);
const Algorithm kGram("solver", "gram", 2);
const Algorithm kPrimal("solver", "primal", 1);

/// In units of the margin. The first is about LIBLINEAR's default; choosing between settings needs less.
constexpr double kTolerance = 0.05;
constexpr double kRoughTolerance = 0.25;
/// Those hold up to this C‖x‖².
constexpr double kSoftMarginLimit = 10;
/// The same for the primal solver, as shares of the objective.
constexpr double kGap = 1e-4;
constexpr double kRoughGap = 1e-3;

/// The larger C is, the smaller the slacks that decide the weights.
double tightened(double tolerance, double c, const SvmRows& rows) {
  return tolerance * std::min(1.0, kSoftMarginLimit / (c * rows.mean_squared_length()));
}

class DualSolver final : public Solver {
 public:
  DualSolver(const SvmRows& rows, uint64_t seed) : Solver(rows), seed_(seed) {}

  Matrix rough_scores(const Matrix& labels, double c) override {
    return fit_by_dual(*rows_, labels, c, tightened(kRoughTolerance, c, *rows_), seed_).scores;
  }

  FinalFit fit(const Matrix& labels, double c) override {
    DualFit fit = fit_by_dual(*rows_, labels, c, tightened(kTolerance, c, *rows_), seed_);
    return {std::move(fit.weights), fit.unconverged};
  }

 private:
  uint64_t seed_;
};

class GramSolver final : public Solver {
 public:
  explicit GramSolver(const SvmRows& rows) : Solver(rows), gram_(rows.gram_matrix()) {}

  bool starts_warm() const override { return true; }

  Matrix rough_scores(const Matrix& labels, double c) override {
    last_ = fit_by_gram(gram_, labels, c, tightened(kRoughTolerance, c, *rows_), last_);
    return last_.scores;
  }

  FinalFit fit(const Matrix& labels, double c) override {
    const GramFit fit = fit_by_gram(gram_, labels, c, tightened(kTolerance, c, *rows_));
    Matrix weights(labels.rows(), rows_->cols());
    parallel_for(labels.rows(), [&](size_t problem) {
      std::ranges::copy(rows_->combine(fit.coefficients.row(problem)), weights.row(problem).begin());
    });
    return {std::move(weights), fit.unconverged};
  }

 private:
  GramMatrix gram_;
  GramFit last_;
};

class PrimalSolver final : public Solver {
 public:
  explicit PrimalSolver(const SvmRows& rows) : Solver(rows), axes_(principal_axes(rows.dense())) {}

  bool starts_warm() const override { return true; }

  Matrix rough_scores(const Matrix& labels, double c) override {
    last_ = fit_by_primal(rows_->dense().on_device(), axes_, labels, c, kRoughGap, last_);
    return last_.scores;
  }

  FinalFit fit(const Matrix& labels, double c) override {
    PrimalFit fit = fit_by_primal(rows_->dense().on_device(), axes_, labels, c, kGap);
    return {std::move(fit.weights), fit.unconverged};
  }

 private:
  PrincipalAxes axes_;
  PrimalFit last_;
};

class Svm final : public LinearMethod {
 public:
  void fields(Fields& visit) override { visit.uses(solver()); }

  bool has_kernel() const override { return &solver() != &kDual; }

  std::unique_ptr<Solver> prepare(const SvmRows& rows, uint64_t seed) const override {
    if (&solver() == &kPrimal) return std::make_unique<PrimalSolver>(rows);
    if (&solver() == &kGram) return std::make_unique<GramSolver>(rows);
    return std::make_unique<DualSolver>(rows, seed);
  }

  TrainingCost cost(const TrainingSize& size) const override {
    constexpr double kGramProduct = 1 / 16e9;
    constexpr double kGramEntry = 4e-9;
    constexpr double kPrimalEntry = 2.5e-9;
    const auto [features, row_nonzeros, classes, variants, c_values, folds, scored] = size;
    const double fits = count_fits(variants, c_values, folds);
    const auto rows = static_cast<double>(shape.rows);
    if (&solver() == &kDual) return LinearMethod::cost(size);
    if (&solver() == &kGram) {
      // A Gram matrix for each variant, one more while it is laid out, and the solver's vectors for each class and
      // fold.
      return {rows * rows *
                  ((variants / 2 * (row_nonzeros + (features / 10)) * kGramProduct) + (fits * classes * kGramEntry)),
              rows * ((4 * rows * (variants + 1)) + (400 * classes))};
    }
    // The same, with principal axes.
    const auto axes = static_cast<double>(most_principal_axes(shape.rows, static_cast<size_t>(features)));
    return {(variants * 18 * axes * axes * (features + (2 * axes)) * kDenseProduct) +
                (fits * (rows + axes) * features * classes * kPrimalEntry),
            (4 * axes * features * (variants + 1)) + (160 * classes * (rows + features))};
  }

 private:
  const Algorithm& solver() const {
    if (shape.has_dense_codes) return kPrimal;
    return shape.rows <= kMostGramRows ? kGram : kDual;
  }
};

const Registered<Svm> kSvm("svm", "the L2-loss SVM, by nomp's own solvers", 1);

}  // namespace
}  // namespace nomp::detail

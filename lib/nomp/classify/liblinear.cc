// LIBLINEAR shuffles with the process's rand(), and sums in a BLAS that may use threads. Either would make a result
// depend on what else runs, so the build links a copy of it whose calls of those come here instead.
#include "nomp/classify/liblinear.h"

#ifndef NOMP_WITHOUT_LIBLINEAR

#include <linear.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <numeric>

#include "nomp/base/parallel.h"
#include "nomp/base/random.h"

namespace nomp::detail {
namespace {

thread_local Random shuffler(0, "");
thread_local bool dual_reached_limit = false;

void listen(const char* message) {
  dual_reached_limit |= std::strstr(message, "reaching max number of iter") != nullptr;
}

class LiblinearSolver final : public Solver {
 public:
  LiblinearSolver(const SvmRows& rows, LiblinearLoss loss, double tolerance, uint64_t seed)
      : Solver(rows), is_logistic_(loss == LiblinearLoss::kLogistic), tolerance_(tolerance), seed_(seed) {
    [[maybe_unused]] static const bool kListening = (set_print_string_function(listen), true);
    if (tolerance == 0) tolerance_ = is_logistic_ ? 0.01 : 0.1;
  }

  FinalFit fit(const Matrix& labels, double c) override {
    std::vector<std::vector<feature_node>> nodes(rows_->rows());
    parallel_for(nodes.size(), [&](size_t index) {
      const SparseRow row = rows_->row(index);
      nodes[index].reserve(row.size() + 1);
      for (size_t i = 0; i < row.size(); ++i)
        nodes[index].push_back({static_cast<int>(row.indices[i] + 1), row.values[i]});
      nodes[index].push_back({-1, 0});
    });
    Matrix weights(labels.rows(), rows_->cols());
    std::atomic<size_t> unconverged = 0;
    parallel_for(labels.rows(), [&](size_t index) {
      shuffler = Random(seed_, "liblinear", index);
      dual_reached_limit = false;
      const std::vector<double> solved = solve(nodes, labels.row(index), c, weights.cols());
      std::ranges::transform(solved, weights.row(index).begin(), [](double w) { return static_cast<float>(w); });
      unconverged += has_converged(labels.row(index), c, solved) ? 0 : 1;
    });
    return {std::move(weights), unconverged};
  }

 private:
  /// The length of the primal objective's gradient. A label's size is its row's weight.
  double gradient_length(std::span<const float> labels, double c, const std::vector<double>& weights) const {
    std::vector<double> gradient = weights;
    for (size_t index = 0; index < labels.size(); ++index) {
      if (labels[index] == 0) continue;
      const SparseRow row = rows_->row(index);
      double score = 0;
      for (size_t i = 0; i < row.size(); ++i) score += row.values[i] * weights[row.indices[i]];
      const double margin = labels[index] > 0 ? score : -score;
      const double slope = is_logistic_ ? 1 / (1 + std::exp(margin)) : 2 * std::max(0.0, 1 - margin);
      for (size_t i = 0; i < row.size(); ++i) gradient[row.indices[i]] -= c * labels[index] * slope * row.values[i];
    }
    return std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
  }

  /// This applies the test that LIBLINEAR's Newton method stops on, since that method can give up without a word. The
  /// dual solver stops on a gradient that it does not return, but always says when it has not. Its weights are then
  /// held to a tenth of its tolerance, which is Newton's default.
  bool has_converged(std::span<const float> labels, double c, const std::vector<double>& weights) const {
    if (!is_logistic_ && !dual_reached_limit) return true;
    const auto positive = static_cast<double>(std::ranges::count_if(labels, [](float label) { return label > 0; }));
    const auto negative = static_cast<double>(std::ranges::count_if(labels, [](float label) { return label < 0; }));
    const double rarer_share = std::max(std::min(positive, negative), 1.0) / (positive + negative);
    const double at_zero = gradient_length(labels, c, std::vector<double>(weights.size()));
    return gradient_length(labels, c, weights) <= (is_logistic_ ? tolerance_ : tolerance_ / 10) * rarer_share * at_zero;
  }

  std::vector<double> solve(std::vector<std::vector<feature_node>>& nodes, std::span<const float> labels, double c,
                            size_t features) const {
    std::vector<feature_node*> kept;
    std::vector<double> signs;
    std::map<int, double> weight_of;
    for (size_t row = 0; row < labels.size(); ++row) {
      if (labels[row] == 0) continue;
      kept.push_back(nodes[row].data());
      signs.push_back(std::copysign(1.0, labels[row]));
      weight_of[labels[row] > 0 ? 1 : -1] = std::abs(labels[row]);
    }
    // The rows bring their own constant.
    const problem task{.l = static_cast<int>(kept.size()),
                       .n = static_cast<int>(features),
                       .y = signs.data(),
                       .x = kept.data(),
                       .bias = -1};
    parameter settings{};
    settings.solver_type = is_logistic_ ? L2R_LR : L2R_L2LOSS_SVC_DUAL;
    settings.eps = tolerance_;
    settings.C = c;
    std::vector<int> sides;
    std::vector<double> side_weights;
    for (const auto& [side, weight] : weight_of) {
      sides.push_back(side);
      side_weights.push_back(weight);
    }
    settings.nr_weight = static_cast<int>(sides.size());
    settings.weight_label = sides.data();
    settings.weight = side_weights.data();
#if LIBLINEAR_VERSION >= 240
    settings.regularize_bias = 1;
#endif
    model* trained = train(&task, &settings);
    // Its weights favour whichever label it numbered first.
    std::vector<double> weights(features);
    for (size_t i = 0; i < features; ++i) weights[i] = trained->label[0] * trained->w[i];
    free_and_destroy_model(&trained);
    return weights;
  }

  bool is_logistic_;
  double tolerance_;
  uint64_t seed_;
};

}  // namespace

std::unique_ptr<Solver> make_liblinear_solver(const SvmRows& rows, LiblinearLoss loss, double tolerance,
                                              uint64_t seed) {
  return std::make_unique<LiblinearSolver>(rows, loss, tolerance, seed);
}

// LIBLINEAR's steps through its vectors are always 1.
extern "C" {

FILE* nomp_liblinear_stdout = stdout;
FILE* nomp_liblinear_stderr = stderr;

int nomp_liblinear_rand() { return static_cast<int>(shuffler.bits() >> 33); }

double nomp_liblinear_ddot_(const int* size, const double* x, const int* /*step*/, const double* y,
                            const int* /*same*/) {
  double sum = 0;
  for (int i = 0; i < *size; ++i) sum += x[i] * y[i];
  return sum;
}

double nomp_liblinear_dnrm2_(const int* size, const double* x, const int* step) {
  return std::sqrt(nomp_liblinear_ddot_(size, x, step, x, step));
}

int nomp_liblinear_daxpy_(const int* size, const double* factor, const double* x, const int* /*step*/, double* y,
                          const int* /*same*/) {
  for (int i = 0; i < *size; ++i) y[i] += *factor * x[i];
  return 0;
}

int nomp_liblinear_dscal_(const int* size, const double* factor, double* x, const int* /*step*/) {
  for (int i = 0; i < *size; ++i) x[i] *= *factor;
  return 0;
}
}

}  // namespace nomp::detail

#endif

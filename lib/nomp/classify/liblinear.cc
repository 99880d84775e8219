#include "nomp/classify/liblinear.h"

#include <linear.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace {
thread_local nomp::detail::Random* fit_random = nullptr;
}

#ifdef NOMP_OWN_RAND
// The linker sends LIBLINEAR's references here. Its archive was not compiled for a shared library and cannot reach
// libc's streams from one, hence the two copies.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::visibility("hidden")]] int __wrap_rand() { return static_cast<int>(fit_random->bits() >> 33); }
extern FILE* __real_stdout;
extern FILE* __real_stderr;
[[gnu::visibility("hidden")]] FILE* __wrap_stdout = __real_stdout;
[[gnu::visibility("hidden")]] FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace nomp::detail {
namespace {

static_assert(sizeof(feature_node) == SvmRows::kBytesPerNonzero);

// The tolerances are LIBLINEAR's defaults for each solver.
#ifdef NOMP_OWN_RAND
constexpr int kSolver = L2R_L2LOSS_SVC_DUAL;
constexpr double kTolerance = 0.1;
#else
constexpr int kSolver = L2R_L2LOSS_SVC;
constexpr double kTolerance = 0.01;
#endif

/// The bias and the end mark.
constexpr size_t kExtraNodes = 2;

}  // namespace

Scaling SvmRows::fill(const RowSource& source, double power, uint64_t most_bytes) {
  tbb::enumerable_thread_specific<std::vector<float>> thread_maxima(features_, 0.0F);
  source([&](size_t row, SparseRow entries) {
    std::vector<float>& maxima = thread_maxima.local();
    for (size_t i = 0; i < entries.size(); ++i) {
      maxima[entries.indices[i]] = std::max(maxima[entries.indices[i]], entries.values[i]);
    }
    starts_[row + 1] = entries.size() + kExtraNodes;
  });
  Scaling scaling{.inverse_maxima = std::vector<float>(features_), .power = power};
  for (size_t feature = 0; feature < features_; ++feature) {
    float maximum = 0;
    for (const auto& maxima : thread_maxima) maximum = std::max(maximum, maxima[feature]);
    if (std::isnormal(maximum)) scaling.inverse_maxima[feature] = 1 / maximum;
  }

  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  if (const uint64_t bytes = starts_.back() * kBytesPerNonzero; bytes > most_bytes) {
    fail(
        "the SVM's rows need {}, but the memory limit is {}: lower layer.N.features or data.train_per_class, or raise "
        "--memory",
        format_size(static_cast<double>(bytes)), format_size(static_cast<double>(most_bytes)));
  }
  nodes_.make_room(starts_.back());
  std::vector<double> squares(starts_.size() - 1);
  source([&](size_t row, SparseRow entries) {
    feature_node* node = &nodes_[starts_[row]];
    double square = 0;
    for (size_t i = 0; i < entries.size(); ++i) {
      const double value = scaling.apply(entries.indices[i], entries.values[i]);
      node[i] = {static_cast<int>(entries.indices[i] + 1), value};
      square += value * value;
    }
    node[entries.size()] = {static_cast<int>(features_ + 1), 1};
    node[entries.size() + 1] = {-1, 0};
    squares[row] = square + 1;
  });
  mean_squared_length_ = std::accumulate(squares.begin(), squares.end(), 0.0) / static_cast<double>(squares.size());
  return scaling;
}

std::vector<float> SvmRows::fit(std::span<const size_t> rows, std::vector<double> labels, double c,
                                Random random) const {
  [[maybe_unused]] static const bool kQuiet = (set_print_string_function([](const char*) {}), true);
  std::vector<feature_node*> pointers;
  pointers.reserve(rows.size());
  for (const size_t row : rows) pointers.push_back(const_cast<feature_node*>(&nodes_[starts_[row]]));
  const problem task{.l = static_cast<int>(rows.size()),
                     .n = static_cast<int>(features_ + 1),
                     .y = labels.data(),
                     .x = pointers.data(),
                     .bias = 1};
  parameter settings{};
  settings.solver_type = kSolver;
  settings.eps = kTolerance;
  settings.C = c;
#if LIBLINEAR_VERSION >= 240
  settings.regularize_bias = 1;
#endif

  fit_random = &random;
  const auto destroy = [](model* done) { free_and_destroy_model(&done); };
  const std::unique_ptr<model, decltype(destroy)> trained(train(&task, &settings));
  fit_random = nullptr;

  // LIBLINEAR's weights favour whichever label it numbered first.
  std::vector<float> weights(features_ + 1);
  for (size_t i = 0; i < weights.size(); ++i) weights[i] = static_cast<float>(trained->label[0] * trained->w[i]);
  return weights;
}

float SvmRows::score(size_t row, std::span<const float> weights) const {
  double total = 0;
  for (const feature_node* node = &nodes_[starts_[row]]; node->index > 0; ++node) {
    total += node->value * weights[static_cast<size_t>(node->index - 1)];
  }
  return static_cast<float>(total);
}

std::string describe_liblinear() {
  return fmt::format("{}.{}, {}", LIBLINEAR_VERSION / 100, LIBLINEAR_VERSION % 100,
                     kSolver == L2R_L2LOSS_SVC_DUAL ? "dual" : "primal");
}

}  // namespace nomp::detail

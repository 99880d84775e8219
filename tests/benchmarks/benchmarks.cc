// Speed as ratios within one run. Each benchmark alternates the work with its yardstick, so that a change in the
// machine's pace falls on both, and reports the median of their ratios.
#include <benchmark/benchmark.h>
#include <cblas.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "harness/io/npy.h"
#include "nomp/base/machine.h"
#include "nomp/base/parallel.h"
#include "nomp/classify/liblinear.h"
#include "nomp/classify/svm/dual_svm.h"
#include "nomp/coding/encoder_method.h"
#include "nomp/dictionary/learner.h"
#include "nomp/linalg/simd.h"
#include "support/learning.h"
#include "workloads.h"

namespace nomp::detail {
namespace {

using Task = std::function<void()>;

double seconds_of(const Task& task) {
  const double start = now();
  with_threads(1, task);
  return now() - start;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// `counter` is the work's time over the yardstick's, or the inverse if it starts with "speed".
void compare(benchmark::State& state, size_t items, const Task& work, const Task& yardstick,
             const std::string& counter) {
  std::vector<double> times;
  std::vector<double> ratios;
  for ([[maybe_unused]] const auto iteration : state) {
    times.push_back(seconds_of(work));
    ratios.push_back(times.back() / seconds_of(yardstick));
    state.SetIterationTime(times.back());
  }
  state.counters["us_each"] = 1e6 * median(times) / static_cast<double>(items);
  state.counters[counter] = counter.starts_with("speed") ? 1 / median(ratios) : median(ratios);
}

/// DᵀX by OpenBLAS, in blocks that it is fastest at.
Task sgemm(const Workload& workload) {
  static constexpr size_t kBlock = 1024;
  const auto atoms = std::make_shared<Matrix>();
  unpack(workload.dictionary.atoms(), 0, workload.dictionary.size(), *atoms);
  return [&workload, atoms, out = std::make_shared<Matrix>(kBlock, atoms->rows())] {
    const auto size = static_cast<int>(atoms->rows());
    const auto dimension = static_cast<int>(atoms->cols());
    for (size_t first = 0; first < workload.signals.rows(); first += kBlock) {
      const auto count = static_cast<int>(std::min(kBlock, workload.signals.rows() - first));
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, size, dimension, 1,
                  workload.signals.row(first).data(), dimension, atoms->values().data(), dimension, 0,
                  out->values().data(), size);
    }
  };
}

Task encoding(const Workload& workload, const EncodeOptions& options) {
  return [&workload, encoder = std::shared_ptr(make_encoder(workload.dictionary, options))] {
    benchmark::DoNotOptimize(encode_all(workload.dictionary, *encoder, workload.signals));
  };
}

void pursuit(benchmark::State& state, const Workload& (*make)(), const char* encoder, size_t sparsity) {
  compare(state, make().signals.rows(), encoding(make(), {.encoder = encoder, .sparsity = sparsity, .exact = false}),
          sgemm(make()), "time/sgemm");
}

void solver(benchmark::State& state, const Workload& (*make)(), const char* encoder) {
  compare(state, make().signals.rows(), encoding(make(), {.encoder = encoder}), sgemm(make()), "time/sgemm");
}

void exact_nomp20(benchmark::State& state) {
  const Workload& workload = split_patches();
  compare(state, workload.signals.rows(), encoding(workload, {.exact = true}), sgemm(workload), "time/sgemm");
}

void layer2_correlations(benchmark::State& state) {
  const Workload& workload = second_layer();
  Matrix out;
  compare(
      state, workload.signals.rows(), [&] { workload.dictionary.correlate(workload.signals, out); }, sgemm(workload),
      "speed/sgemm");
}

void product_with_avx512(benchmark::State& state, const Workload& (*make)()) {
  const std::string usual = instruction_set();
  if (instruction_sets().front() != "AVX3") return state.SkipWithError("this processor has no AVX-512");
  const Workload& workload = make();
  Matrix out;
  const auto on = [&](const char* set) -> Task {
    return [&, set] {
      use_instruction_set(set);
      workload.dictionary.correlate(workload.signals, out);
    };
  };
  compare(state, workload.signals.rows(), on("AVX3"), on("AVX2"), "speed/avx2");
  use_instruction_set(usual);
}

void kmeans_round(benchmark::State& state, const Workload& (*make)(), bool nonnegative) {
  const Vectors signals(make().signals);
  const LearnerOptions options{.atoms = make().dictionary.size(), .rounds = 1, .nonnegative = nonnegative};
  const LearnerHooks hooks{.resume_from = Learned{make().dictionary.atoms()}};
  compare(
      state, signals.rows(), [&] { benchmark::DoNotOptimize(learn(signals, options, hooks)); }, sgemm(make()),
      "time/sgemm");
}

constexpr double kC = 1.0 / 256;

void fit_classes() {
  constexpr double kLikeLiblinear = 0.05;
  benchmark::DoNotOptimize(fit_by_dual(pooled_features().rows, pooled_features().labels, kC, kLikeLiblinear, 1));
}

void svm(benchmark::State& state) {
  const Matrix& labels = pooled_features().labels;
  std::unique_ptr<Solver> liblinear;
  if constexpr (kHasLiblinear)
    liblinear = make_liblinear_solver(pooled_features().rows, LiblinearLoss::kSquaredHinge, 0, 1);
  if (!liblinear) return state.SkipWithError("this build has no LIBLINEAR");
  const auto theirs = [&] { benchmark::DoNotOptimize(liblinear->fit(labels, kC)); };
  compare(state, labels.cols(), fit_classes, theirs, "speed/liblinear");
}

void compare_threads(benchmark::State& state, size_t items, const Task& work) {
  compare(state, items, [&] { with_threads(static_cast<size_t>(state.range(0)), work); }, work, "speed/one_thread");
}

void images_on_threads(benchmark::State& state) {
  const size_t images = 10 * Stack::kGroup * static_cast<size_t>(state.range(0));
  const std::vector<Tap> taps{{0, make_encoder(first_layer().dictionary(0), {}), {{2}}}};
  compare_threads(state, images, [&] {
    parallel_blocks(images, Stack::kGroup, [&](size_t first, size_t count) {
      benchmark::DoNotOptimize(first_layer().features(read_images(benchmark_images(), first, count, false), taps));
    });
  });
}

void svm_on_threads(benchmark::State& state) { compare_threads(state, pooled_features().labels.cols(), fit_classes); }

void configure(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Iterations(9)->Unit(benchmark::kMillisecond);
}

void configure_threads(benchmark::internal::Benchmark* benchmark) {
  configure(benchmark);
  for (size_t threads = 2; threads <= std::max<size_t>(2, thread_count()); threads *= 2)
    benchmark->Arg(static_cast<int64_t>(threads));
}

BENCHMARK_CAPTURE(pursuit, nomp20, split_patches, "nomp", 20)->Apply(configure);
BENCHMARK_CAPTURE(pursuit, omp5, signed_patches, "omp", 5)->Apply(configure);
BENCHMARK_CAPTURE(pursuit, omp20, signed_patches, "omp", 20)->Apply(configure);
BENCHMARK(exact_nomp20)->Apply(configure);
BENCHMARK_CAPTURE(solver, lasso, signed_patches, "lasso")->Apply(configure);
BENCHMARK_CAPTURE(solver, nonnegative_lasso, split_patches, "nonnegative-lasso")->Apply(configure);
BENCHMARK_CAPTURE(solver, smooth_l1, signed_patches, "smooth-l1")->Apply(configure);
BENCHMARK_CAPTURE(solver, log, signed_patches, "log")->Apply(configure);
BENCHMARK_CAPTURE(kmeans_round, split, split_patches, true)->Apply(configure);
BENCHMARK_CAPTURE(kmeans_round, signed, signed_patches, false)->Apply(configure);
BENCHMARK(svm)->Apply(configure);
BENCHMARK(images_on_threads)->Apply(configure_threads);
BENCHMARK(svm_on_threads)->Apply(configure_threads);
BENCHMARK(layer2_correlations)->Apply(configure);
BENCHMARK_CAPTURE(product_with_avx512, signed, signed_patches)->Apply(configure);
BENCHMARK_CAPTURE(product_with_avx512, split, split_patches)->Apply(configure);
BENCHMARK_CAPTURE(product_with_avx512, layer2, second_layer)->Apply(configure);

void write_for_python(const fs::path& folder) {
  write_npy(folder / "atoms.npy", signed_patches().dictionary.atoms().dense());
  write_npy(folder / "signals.npy", signed_patches().signals);
}

}  // namespace
}  // namespace nomp::detail

/// Takes Google Benchmark's flags, and then perhaps a folder, which gets the arrays that peers.py needs.
int main(int argc, char** argv) {
  using namespace nomp::detail;
  benchmark::Initialize(&argc, argv);
  openblas_set_num_threads(1);
  benchmark::AddCustomContext("processor", processor_name());
  benchmark::AddCustomContext("instruction set", instruction_set());
  benchmark::AddCustomContext("OpenBLAS", openblas_get_config());
  try {
    if (argc > 1) write_for_python(argv[1]);
    benchmark::RunSpecifiedBenchmarks();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

// How far noise and rotation move a patch's code.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "harness/kinds/patches.h"
#include "nomp/base/parallel.h"
#include "nomp/base/random.h"

namespace nomp::detail {
namespace {

using std::numbers::pi;

constexpr size_t kCopiesPerCheckpoint = 50;

// The paper's 8,000 gratings.
constexpr std::array kFrequencies{0.5, 1.0, 1.5, 2.0};
constexpr size_t kPhases = 20;
constexpr size_t kOrientations = 100;
constexpr size_t kGratings = kFrequencies.size() * kPhases * kOrientations;

/// Σ term(a, b) over the atoms in either code.
template <class Term>
double sum_over_atoms(SparseRow one, SparseRow other, const Term& term) {
  double total = 0;
  for (size_t i = 0, j = 0; i < one.size() || j < other.size();) {
    const uint32_t left = i < one.size() ? one.indices[i] : UINT32_MAX;
    const uint32_t right = j < other.size() ? other.indices[j] : UINT32_MAX;
    const double a = left <= right ? one.values[i++] : 0;
    const double b = right <= left ? other.values[j++] : 0;
    total += term(a, b);
  }
  return total;
}

/// Grey gratings 128 + 100 sin(ω (x cos θ + y sin θ − φ)), each turned by `turn`.
Matrix draw_gratings(size_t side, size_t channels, double origin, double turn) {
  Matrix gratings(kGratings, side * side * channels);
  for (size_t i = 0; i < kGratings; ++i) {
    const double frequency = kFrequencies.at(i % kFrequencies.size());
    const size_t variant = i / kFrequencies.size();
    const size_t direction = variant / kPhases;
    const double phase = pi * static_cast<double>(variant % kPhases) / kPhases;
    const double angle = (pi * static_cast<double>(direction) / kOrientations) + turn;
    for (size_t y = 0; y < side; ++y) {
      for (size_t x = 0; x < side; ++x) {
        const double along = ((static_cast<double>(x) - origin) * std::cos(angle)) +
                             ((static_cast<double>(y) - origin) * std::sin(angle));
        std::fill_n(&gratings(i, ((y * side) + x) * channels), channels,
                    static_cast<float>(128 + (100 * std::sin(frequency * (along - phase)))));
      }
    }
  }
  return gratings;
}

/// A task whose own options are all that its experiment adds to those of the layer.
struct StabilityTask : PatchTask {
  virtual void own_fields(Fields& visit) = 0;
  /// These return how many patches it holds at once, and how many times it codes each.
  virtual size_t held() const = 0;
  virtual size_t passes() const = 0;

  void fields(Fields& visit) override {
    PatchTask::fields(visit);
    own_fields(visit);
  }
};

/// "distance": ‖z* − z‖ between the codes of a whitened patch with and without Gaussian noise.
/// "relative": the same over the mean ‖z‖, which compares dictionaries whose codes differ in scale.
struct NoiseTask final : StabilityTask {
  double snr = 20;
  size_t patches = 10000;
  size_t copies = 25;

  void own_fields(Fields& visit) override {
    visit("noise.snr", snr, between(-100, 200), "The signal-to-noise ratio in dB, taken over all whitened patches.");
    visit("noise.patches", patches, at_least(1), "The number of clean patches.");
    visit("noise.copies", copies, between(1, 1e6), "The number of noisy copies of each clean patch.");
  }
  size_t held() const override { return patches; }
  size_t passes() const override { return 1 + copies; }
  std::string run(Work& work) const override;
};

std::string NoiseTask::run(Work& work) const {
  const PatchCoder coder = load(work);
  const Matrix clean = coder.sample(input.images(work), seed, patches);
  const SparseMatrix clean_codes = coder.encode(coder.to_signals(clean));
  const double root_mean_square = length(clean.values()) / std::sqrt(static_cast<double>(clean.values().size()));
  const double deviation = root_mean_square * std::pow(10, -snr / 20);

  work.add_unconverged(coder.unconverged());

  std::vector<double> distances(clean.rows());
  const auto add_copy = [&](size_t copy) {
    Matrix noisy = clean;
    parallel_for(noisy.rows(), [&](size_t i) {
      Random random(seed, "noise", (copy << 32) + i);
      for (float& value : noisy.row(i)) value += static_cast<float>(deviation * random.gaussian());
    });
    const SparseMatrix codes = coder.encode(coder.to_signals(noisy));
    for (size_t i = 0; i < codes.rows(); ++i) {
      const double squared =
          sum_over_atoms(codes.row(i), clean_codes.row(i), [](double a, double b) { return (a - b) * (a - b); });
      distances[i] += std::sqrt(squared) / static_cast<double>(copies);
    }
    work.report(static_cast<double>(copy + 1) / static_cast<double>(copies));
  };
  for (size_t first = 0; first < copies; first += kCopiesPerCheckpoint) {
    const std::string sums = work.checkpointed(fmt::format("copies-{}", first), [&] {
      const size_t before = coder.unconverged();
      for (size_t copy = first; copy < std::min(copies, first + kCopiesPerCheckpoint); ++copy) add_copy(copy);
      return ByteWriter().put(distances).put(uint64_t{coder.unconverged() - before}).take();
    });
    ByteReader reader(sums);
    distances = reader.get_vector<double>();
    work.add_unconverged(reader.get<uint64_t>());
  }
  double code_length = 0;
  for (size_t i = 0; i < clean.rows(); ++i)
    code_length += length(clean_codes.row(i).values) / static_cast<double>(clean.rows());
  std::vector<double> relative = distances;
  for (double& distance : relative) distance = code_length > 0 ? distance / code_length : 0;
  return Measurements()
      .add("distance", mean_of(distances))
      .add("relative", mean_of(relative))
      .add("signal_rms", root_mean_square)
      .to_payload();
}

/// "correlation": the cosine between the codes of a grating and of its rotation.
struct RotationTask final : StabilityTask {
  double angle = 0.01;
  bool about_corner = false;

  void own_fields(Fields& visit) override {
    visit("rotation.angle", angle, between(-2, 2), "The angle by which each grating is rotated, in units of π.");
    visit.word("rotation.origin", about_corner, std::array<std::string_view, 2>{"centre", "corner"},
               "The point of the patch about which gratings are rotated.");
  }
  size_t held() const override { return kGratings; }
  size_t passes() const override { return 2; }
  std::string run(Work& work) const override;
};

std::string RotationTask::run(Work& work) const {
  const PatchCoder coder = load(work);
  const size_t side = coder.layer().patch;
  const double origin = about_corner ? 0 : static_cast<double>(side - 1) / 2;
  const size_t channels = input.images(work).shape().channels;
  const auto codes_at = [&](double turn) {
    Matrix gratings = draw_gratings(side, channels, origin, turn);
    coder.stack().preprocessor().apply(gratings, channels);
    return coder.encode(coder.to_signals(gratings));
  };
  const SparseMatrix upright = codes_at(0);
  const SparseMatrix turned = codes_at(pi * angle);
  work.add_unconverged(coder.unconverged());
  std::vector<double> cosines;
  for (size_t i = 0; i < kGratings; ++i) {
    const double lengths = length(upright.row(i).values) * length(turned.row(i).values);
    const bool both_empty = upright.row(i).size() + turned.row(i).size() == 0;
    cosines.push_back(lengths > 0 ? sum_over_atoms(upright.row(i), turned.row(i), std::multiplies()) / lengths
                                  : static_cast<double>(both_empty));
  }
  return Measurements().add("correlation", mean_of(cosines)).to_payload();
}

const Registered<NoiseTask> kNoiseTask("noise", "", 2);
const Registered<RotationTask> kRotationTask("rotation", "", 1);

class Stability final : public PatchExperiment {
 public:
  Stability(const Registration* task, std::vector<Measure> measures)
      : PatchExperiment(std::move(measures)), task_(task->make()) {}

  void fields(Fields& visit) override {
    PatchExperiment::fields(visit);
    task_->own_fields(visit);
  }

  Goal plan(Graph& graph, const DataFacts& facts) const override {
    Chosen<StabilityTask> task = task_;
    return plan_task(graph, facts, *task, task->held(), static_cast<double>(task->held() * task->passes()));
  }

 private:
  Chosen<StabilityTask> task_;
};

const Registered<Stability> kNoise("noise", "how far noise moves a patch's code", 1, &kNoiseTask,
                                   std::vector{measure("distance", "code distance", 2, -1),
                                               measure("relative", "relative code distance", 3, -1)});
const Registered<Stability> kRotation("rotation", "how alike the codes of a grating and its rotation are", 1,
                                      &kRotationTask, std::vector{measure("correlation", "code correlation", 2, 1)});

}  // namespace
}  // namespace nomp::detail

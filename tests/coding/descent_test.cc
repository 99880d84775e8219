#include "nomp/coding/penalised/descent.h"

#include "coding/objectives.h"
#include "coding/spectra.h"
#include "nomp/base/parallel.h"
#include "nomp/coding/encoder_method.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

struct Named {
  std::string name;
  SmoothPenalty penalty;
};

std::vector<Named> penalties() {
  return {{"smooth-l1", {PenaltyShape::kSmoothL1, 0.8, 0.01}},
          {"log", {PenaltyShape::kLog, 1.5}},
          {"grid", {PenaltyShape::kGrid, 0.2, 0.01}}};
}

template <class Code>
double objective(const Matrix& atoms, std::span<const float> signal, const Code& code, const Named& named) {
  return slow_objective(atoms, signal, code, named.name, named.penalty.weight, named.penalty.smoothing);
}

/// The length of the objective's gradient, by central differences.
double steepness(const Matrix& atoms, std::span<const float> signal, std::span<const float> at, const Named& named) {
  constexpr double kStep = 1e-6;
  double squared = 0;
  for (size_t j = 0; j < at.size(); ++j) {
    std::vector<double> above(at.begin(), at.end());
    std::vector<double> below = above;
    above[j] += kStep;
    below[j] -= kStep;
    squared +=
        std::pow((objective(atoms, signal, above, named) - objective(atoms, signal, below, named)) / (2 * kStep), 2);
  }
  return std::sqrt(squared);
}

Matrix solve(const Vectors& atoms, const Matrix& signals, const SmoothPenalty& penalty, double tolerance = 1e-5) {
  Matrix codes(signals.rows(), atoms.rows());
  CHECK(Descent(atoms, {penalty, tolerance, 1000}).improve(signals, codes).unconverged == 0);
  return codes;
}

}  // namespace

TEST_CASE("descent: finite differences find the gradient within the tolerance, on every instruction set") {
  Matrix atoms = random_matrix(25, 9, 1);
  std::ranges::fill(atoms.row(3), 0.0F);
  std::ranges::copy(atoms.row(4), atoms.row(5).begin());
  const Matrix signals = times(random_matrix(2, 9, 2), 3);
  const std::vector<float> zero(atoms.rows());
  on_every_instruction_set([&] {
    for (const Named& named : penalties()) {
      INFO(named.name);
      for (const double tolerance : {1e-2, 1e-5}) {
        const Matrix codes = solve(Vectors(atoms), signals, named.penalty, tolerance);
        const size_t s = tolerance < 1e-3 ? 1 : 0;
        CHECK(steepness(atoms, signals.row(s), codes.row(s), named) <=
              tolerance * steepness(atoms, signals.row(s), zero, named));
      }
    }
  });
}

TEST_CASE("descent: from any start no step raises the objective, and stopping early is counted") {
  // Too many atoms for Newton's method to take over.
  const Matrix atoms = unit_rows(random_matrix(289, 6, 1));
  const Matrix signals = times(random_matrix(4, 6, 2), 4);
  for (const Named& named : penalties()) {
    INFO(named.name);
    const Matrix start = times(random_matrix(4, 289, 3), 3);
    Matrix before = start;
    for (size_t steps = 1; steps <= 8; ++steps) {
      Matrix codes = start;
      const Descent::Outcome outcome = Descent(Vectors(atoms), {named.penalty, 1e-6, steps}).improve(signals, codes);
      CHECK(outcome.unconverged == signals.rows());
      for (size_t s = 0; s < signals.rows(); ++s) {
        const double now = objective(atoms, signals.row(s), codes.row(s), named);
        CHECK(now < objective(atoms, signals.row(s), before.row(s), named));
        CHECK(outcome.errors[s] + named.penalty(codes.row(s)) == doctest::Approx(now).epsilon(1e-5));
      }
      before = codes;
    }
  }
  const Coder hurried(atoms, {.encoder = "log", .solver_iterations = 1});
  hurried.encode(signals);
  CHECK(hurried.unconverged() == signals.rows());
}

TEST_CASE("descent: the encoders solve their own equations in one dimension") {
  // 2 (z − x) + λ z / √(z² + ε) = 0 at z = 3, and 2 (z − x) + 2 λ z / (1 + z²) = 0 at z = 2.
  const Coder smooth({{1}}, {.encoder = "smooth-l1", .penalty = 10, .smoothing = 16, .solver_tolerance = 1e-6});
  CHECK(largest_difference(smooth.encode({{6}, {0}, {-6}}).to_dense().values(), std::vector{3, 0, -3}) < 1e-4);
  const Coder log({{1}}, {.encoder = "log", .penalty = 2.5, .solver_tolerance = 1e-6});
  CHECK(largest_difference(log.encode({{3}}).values, std::vector{2}) < 1e-4);
  CHECK(smooth.unconverged() + log.unconverged() == 0);
  CHECK(Coder({{0}}, {.encoder = "log"}).encode({{3}}).values.empty());
}

TEST_CASE("descent: at the default tolerance the encoders find planted minima among smooth spectra") {
  const Matrix atoms = smooth_spectra();
  const Matrix weights = random_matrix(5, 30, 13, true, 0.2);
  const Matrix signals = mixtures(atoms, weights, 0);
  for (const char* name : {"smooth-l1", "log"}) {
    // A penalty this small moves no weight by 0.01.
    for (const double penalty : {0.0, 1e-10}) {
      const Coder coder(atoms, {.encoder = name, .penalty = penalty});
      CHECK(largest_difference(coder.encode(signals).to_dense().values(), weights.values()) < 0.01);
      CHECK(coder.unconverged() == 0);
    }
  }
}

TEST_CASE("descent: under a small penalty the smooth L1 does better than the lasso's code, with few atoms or many") {
  for (const size_t size : {7, 300}) {
    const Matrix atoms = unit_rows(random_matrix(size, 4, 1));
    const Matrix signals = random_matrix(5, 4, 2);
    const Matrix sharp = Coder(atoms, {.encoder = "lasso", .penalty = 0.01}).encode(signals).to_dense();
    const Matrix smooth = Coder(atoms, {.encoder = "smooth-l1", .penalty = 0.01}).encode(signals).to_dense();
    for (size_t s = 0; s < signals.rows(); ++s) {
      CHECK(slow_objective(atoms, signals.row(s), smooth.row(s), "smooth-l1", 0.01, 1e-3) <
            slow_objective(atoms, signals.row(s), sharp.row(s), "smooth-l1", 0.01, 1e-3));
    }
  }
}

TEST_CASE("descent: the smooth L1 comes within n λ √ε of the lasso's objective") {
  const Matrix atoms = unit_rows(random_matrix(30, 10, 1));
  const Matrix signals = random_matrix(5, 10, 2);
  const Matrix sharp = Coder(atoms, {.encoder = "lasso"}).encode(signals).to_dense();
  const Matrix smooth = solve(Vectors(atoms), signals, {PenaltyShape::kSmoothL1, 1, 1e-7}, 1e-4);
  for (size_t s = 0; s < signals.rows(); ++s) {
    const double excess = slow_objective(atoms, signals.row(s), smooth.row(s), "lasso", 1) -
                          slow_objective(atoms, signals.row(s), sharp.row(s), "lasso", 1);
    CHECK(excess > 0);
    CHECK(excess < 30 * std::sqrt(1e-7));
  }
}

TEST_CASE("descent: tiny and huge signals and atoms give the same code, to scale") {
  const Matrix atoms = random_matrix(20, 8, 1);
  const Matrix signals = random_matrix(5, 8, 2);
  const Matrix plain = solve(Vectors(atoms), signals, {PenaltyShape::kSmoothL1, 1, 0.01});
  for (const auto& [signal, atom] : {std::pair{1e-30, 1.0}, {1e30, 1.0}, {1e-25, 1e-25}, {1e25, 1e25}, {1.0, 1e-30}}) {
    const Matrix codes = solve(Vectors(times(atoms, atom)), times(signals, signal),
                               {PenaltyShape::kSmoothL1, signal * atom, 0.01 * std::pow(signal / atom, 2)});
    CHECK(largest_difference(times(codes, atom / signal).values(), plain.values()) < 1e-3);
  }
  // Beside such signals the default penalties are nothing, or everything.
  for (const Named& named : {penalties()[0], penalties()[1]}) {
    const Matrix huge = times(signals, 1e30);
    const Matrix codes = solve(Vectors(atoms), huge, named.penalty);
    const auto residual = slow_residual(atoms, huge.row(0), codes.row(0));
    CHECK(std::sqrt(slow_dot(residual, residual)) < 1e-3 * length(huge.row(0)));
    CHECK(largest_difference(times(solve(Vectors(atoms), times(signals, 1e-30), named.penalty), 1e30).values(),
                             times(solve(Vectors(atoms), times(signals, 1e-5), named.penalty), 1e5).values()) < 1e-3);
  }
}

TEST_CASE("descent: the bits depend on neither batch nor threads, and sparse atoms agree") {
  const Matrix atoms = random_matrix(37, 20, 1, false, 0.4);
  const Matrix signals = random_matrix(300, 20, 2);
  for (const char* name : {"smooth-l1", "log"}) {
    const EncodeOptions options{.encoder = name, .solver_tolerance = 1e-5};
    const Coder coder(atoms, options);
    Matrix codes;
    with_threads(1, [&] { codes = coder.encode(signals).to_dense(); });
    with_threads(2, [&] { CHECK(coder.encode(signals).to_dense() == codes); });
    Matrix last;
    unpack(signals, 299, 1, last);
    CHECK(largest_difference(coder.encode(last).to_dense().values(), codes.row(299)) == 0);
    const Dictionary sparse{Vectors(to_sparse(atoms))};
    CHECK(largest_difference(encode_all(sparse, *make_encoder(sparse, options), last).to_dense().values(),
                             codes.row(299)) < 1e-3);
  }
}

}  // namespace nomp::detail

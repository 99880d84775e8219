// ER-SpUD, alternating minimisation and overlapping clustering.
#include <dlfcn.h>
#include <sched.h>

#include "harness/kinds/recovery.h"
#include "nomp/base/parallel.h"
#include "nomp/coding/dictionary.h"
#include "nomp/dictionary/learner.h"
#include "nomp/dictionary/provable/l1_path.h"
#include "nomp/dictionary/provable/load_solvers.h"
#include "support/checks.h"
#include "support/learning.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

PlantedProblem planted(size_t dimension, size_t atoms, size_t sparsity, size_t samples) {
  return plant({dimension, atoms, sparsity, samples}, 0);
}

LearnerOptions options_for(const std::string& method, size_t atoms, size_t sparsity, size_t rounds) {
  LearnerOptions options{.method = method, .atoms = atoms, .rounds = rounds};
  if (method != "er-spud") options.coding.sparsity = sparsity;
  return options;
}

double worst_cosine(const PlantedProblem& truth, const Learned& learned) {
  return std::ranges::min(match_atoms(truth.atoms, learned.atoms));
}

constexpr std::array kMethods{"er-spud", "alternating-minimisation", "overlapping-clustering"};

TEST_CASE("solvers: loading them starts none of OpenBLAS's threads, and leaves the caller its processors") {
  cpu_set_t before{};
  cpu_set_t after{};
  REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
  load_solvers();
  REQUIRE(sched_getaffinity(0, sizeof after, &after) == 0);
  CHECK(CPU_EQUAL(&before, &after));
  void* openblas = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD);
  REQUIRE(openblas != nullptr);
  CHECK(reinterpret_cast<int (*)()>(dlsym(openblas, "openblas_get_num_threads"))() == 1);
}

TEST_CASE("er-spud: a program finds the line through most of the points") {
  // The sum is 3|w₁| + |w₂| + |w₁ + w₂|. Under w₁ + w₂ = 1 it is least at (0, 1).
  const SparsestRow row =
      load_solvers().sparsest_row(std::vector{1.0, 0.0, -2.0, 0.0, 0.0, 1.0, 1.0, 1.0}, std::vector{1.0, 1.0});
  CHECK(row.optimal);
  CHECK(largest_difference(row.weights, std::vector{0.0, 1.0}) < 1e-9);
}

TEST_CASE("er-spud: recovers a square dictionary exactly, and counts the planted nonzeros") {
  const PlantedProblem truth = planted(12, 12, 2, 200);
  const Learned learned = learn(Vectors(truth.signals), options_for("er-spud", 12, 2, 5));
  CHECK(worst_cosine(truth, learned) > 0.99999);
  CHECK(learned.objective.front() > 2);
  CHECK(learned.objective.back() == 2);
  CHECK(learned.unconverged == 0);
}

TEST_CASE("er-spud: a dictionary that is not square, or is huge, is refused") {
  const auto complaint = [](size_t atoms, size_t dimension) {
    return refusal([&] { require_learnable(*choose_learner({.method = "er-spud", .atoms = atoms}), dimension); });
  };
  CHECK_MENTIONS(complaint(20, 10), "square dictionaries only, but 20 atoms are wanted in 10 dimensions");
  CHECK_MENTIONS(complaint(300, 300), "at most 256 dimensions");
}

TEST_CASE("l1 path: wherever it stops, the code meets the conditions of optimality") {
  const Matrix atoms = unit_rows(random_matrix(24, 12, 1));
  const Matrix signals = unit_rows(random_matrix(60, 12, 2));
  const Dictionary dictionary{Vectors(atoms)};
  Matrix gram;
  Matrix correlations;
  dictionary.correlate(atoms, gram);
  dictionary.correlate(signals, correlations);
  for (size_t signal = 0; signal < signals.rows(); ++signal) {
    const size_t most = 1 + (signal % 11);
    const std::vector<float> code = follow_l1_path(correlations.row(signal), gram, most);
    CHECK(static_cast<size_t>(std::ranges::count(code, 0.0F)) == atoms.rows() - most);
    std::vector<double> with_residual;
    double level = 0;
    for (size_t atom = 0; atom < atoms.rows(); ++atom) {
      with_residual.push_back(correlations(signal, atom) - slow_dot(gram.row(atom), code));
      level = std::max(level, std::abs(with_residual.back()));
    }
    for (size_t atom = 0; atom < atoms.rows(); ++atom) {
      if (code[atom] != 0) CHECK(std::abs(with_residual[atom] - std::copysign(level, code[atom])) < 1e-4);
    }
  }
}

TEST_CASE("alternating minimisation: recovers an overcomplete dictionary exactly") {
  const PlantedProblem truth = planted(32, 48, 2, 1200);
  const Learned learned = learn(Vectors(truth.signals), options_for("alternating-minimisation", 48, 2, 8));
  CHECK(worst_cosine(truth, learned) > 0.99999);
  CHECK(learned.objective.back() < 1e-3 * learned.objective.front());
}

TEST_CASE("overlapping clustering: finds an overcomplete dictionary, and averaging sharpens it") {
  const PlantedProblem truth = planted(48, 64, 2, 1500);
  const Vectors signals(truth.signals);
  const double at_first = worst_cosine(truth, learn(signals, options_for("overlapping-clustering", 64, 2, 1)));
  const double at_last = worst_cosine(truth, learn(signals, options_for("overlapping-clustering", 64, 2, 6)));
  CHECK(at_first > 0.95);
  CHECK(at_last > 0.999);
  CHECK(at_last > at_first);
}

TEST_CASE("provable learners: the bits depend on neither threads nor a restart") {
  const Vectors signals(planted(10, 10, 3, 300).signals);
  for (const std::string method : kMethods) {
    CAPTURE(method);
    const LearnerOptions options = options_for(method, 10, 3, 3);
    std::vector<Learned> rounds;
    with_threads(1,
                 [&] { learn(signals, options, {.after_round = [&](const Learned& now) { rounds.push_back(now); }}); });
    REQUIRE(rounds.size() == 3);
    with_threads(2, [&] {
      for (const Learned& again : {learn(signals, options), learn(signals, options, {.resume_from = rounds[0]})}) {
        CHECK(again.atoms == rounds.back().atoms);
        CHECK(again.objective == rounds.back().objective);
      }
    });
  }
}

TEST_CASE("provable learners: signals with no planted dictionary still give unit atoms") {
  Matrix huge = random_matrix(100, 6, 1, false, 0.3);
  scale_into(huge.values(), 1e30, huge.values().data());
  const Matrix one_line{{1, 2, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0}, {-2, -4, 0, 0, 0, 0}};
  for (const std::string method : kMethods) {
    CAPTURE(method);
    for (const Vectors& signals : {Vectors(random_matrix(100, 6, 1)), Vectors(random_matrix(1, 6, 1)),
                                   Vectors(to_sparse(huge)), Vectors(one_line)}) {
      const Learned learned = learn(signals, options_for(method, 6, 8, 2));
      REQUIRE(learned.atoms.rows() == 6);
      for (size_t i = 0; i < 6; ++i) CHECK(length(learned.atoms.values(i)) == doctest::Approx(1));
      CHECK(std::isfinite(learned.objective.at(1)));
    }
    CHECK_MENTIONS(refusal([&] { learn(Vectors(Matrix(9, 6)), options_for(method, 6, 2, 1)); }),
                   "all 9 signals are zero");
  }
}

}  // namespace
}  // namespace nomp::detail

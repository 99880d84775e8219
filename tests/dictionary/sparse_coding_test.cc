// The learners that alternate codes and atoms: sparse-coding, online and topographic.
#include "nomp/dictionary/alternating/sparse_coding.h"

#include "coding/objectives.h"
#include "nomp/base/parallel.h"
#include "nomp/dictionary/alternating/atom_step.h"
#include "support/checks.h"
#include "support/learning.h"
#include "worst_cosine.h"

namespace nomp::detail {
namespace {

/// Sums of three atoms each, with coefficients of size 1 to 2.
Vectors mixtures(const Matrix& planted, size_t count, bool nonnegative) {
  const Vectors atoms(planted);
  Matrix signals(count, planted.cols());
  Random random(1, "mixtures");
  for (size_t s = 0; s < count; ++s) {
    const auto order = random.permutation(planted.rows());
    for (size_t j = 0; j < 3; ++j) {
      const double sign = nonnegative || random.below(2) == 0 ? 1 : -1;
      atoms.add_row(order[j], static_cast<float>(sign * (1 + random.uniform())), signals.row(s));
    }
  }
  return Vectors(std::move(signals));
}

void check_falls(const std::vector<double>& objective) {
  for (size_t round = 1; round < objective.size(); ++round)
    CHECK(objective[round] <= objective[round - 1] * (1 + 1e-6));
  CHECK(objective.back() < objective.front());
}

/// Minus half the gradient, along one atom, of mean ‖x − Dz‖² + γ‖D‖².
std::vector<double> pull_on(size_t atom, const Matrix& atoms, const Matrix& signals, const Matrix& codes,
                            double ridge) {
  std::vector<double> pull(atoms.cols());
  for (size_t s = 0; s < signals.rows(); ++s) {
    const auto residual = slow_residual(atoms, signals.row(s), codes.row(s));
    for (size_t i = 0; i < pull.size(); ++i)
      pull[i] += ((codes(s, atom) * residual[i]) / static_cast<double>(signals.rows()));
  }
  for (size_t i = 0; i < pull.size(); ++i) pull[i] -= ridge * atoms(atom, i);
  return pull;
}

class WatchedSignals final : public SignalSource {
 public:
  explicit WatchedSignals(const Vectors& signals) : held_(signals) {}
  size_t rows() const override { return held_.rows(); }
  size_t cols() const override { return held_.cols(); }
  Matrix read(size_t first, size_t count) const override {
    reads.emplace_back(first, count);
    return held_.read(first, count);
  }

  mutable std::vector<std::pair<size_t, size_t>> reads;

 private:
  HeldSignals held_;
};

}  // namespace

TEST_CASE("atom step: it reaches the optimum under each constraint, from sparse or dense codes") {
  const Matrix signals = random_matrix(150, 5, 1);
  Matrix codes = random_matrix(150, 4, 2, false, 0.5);
  // Small coefficients want a long atom, so the ball binds that one.
  for (size_t s = 0; s < codes.rows(); ++s) codes(s, 0) *= 0.01F;
  for (const Vectors& stored : {Vectors(codes), Vectors(to_sparse(codes))}) {
    Moments moments(4, 5);
    moments.add(signals, stored, 1.0 / 150);
    for (const AlternatingOptions& options : {AlternatingOptions{{}, 0}, {{}, 0.3}, {{.nonnegative = true}, 0}}) {
      Matrix atoms = unit_rows(random_matrix(4, 5, 3, true));
      moments.fit(atoms, options, 50);
      if (options.ridge == 0.0) CHECK(length(atoms.row(0)) == doctest::Approx(1));
      for (size_t j = 0; j < atoms.rows(); ++j) {
        // At the optimum, a step down the gradient is undone by the projection.
        const auto pull = pull_on(j, atoms, signals, codes, options.ridge);
        std::vector<double> moved(5);
        for (size_t i = 0; i < 5; ++i) moved[i] = std::max(atoms(j, i) + pull[i], options.nonnegative ? 0 : -HUGE_VAL);
        const double norm = options.ridge == 0.0 ? std::max(1.0, std::sqrt(slow_dot(moved, moved))) : 1;
        for (double& value : moved) value /= norm;
        CHECK(largest_difference(moved, atoms.row(j)) < 1e-6);
      }
    }
  }
}

TEST_CASE("sparse-coding: the objective is the stated one and never rises, for every penalty and both scales") {
  const Matrix start = unit_rows(random_matrix(12, 8, 2, true));
  for (const std::string_view name : kSparseCodingEncoders) {
    const std::string encoder(name);
    const Chosen<EncoderMethod> method = choose_encoder(Settings().set("encoder", encoder));
    const bool nonnegative = method->is_nonnegative();
    const Matrix signals = times(random_matrix(150, 8, 1, nonnegative), 2);
    const EncodeOptions coding{.encoder = encoder,
                               .sparsity = method->penalty ? std::nullopt : std::optional<size_t>(2)};
    const Matrix codes = Coder(start, coding).encode(signals).to_dense();
    double mean = 0;
    for (size_t s = 0; s < signals.rows(); ++s)
      mean += slow_objective(start, signals.row(s), codes.row(s), encoder, 1, 1e-3) / 150;
    for (const double ridge : {0.0, 0.05}) {
      if (ridge > 0 && !method->penalty) continue;
      INFO(encoder, " with ridge ", ridge);
      const Learned learned = learn(Vectors(signals),
                                    {.method = "sparse-coding",
                                     .atoms = 12,
                                     .rounds = 30,
                                     .nonnegative = nonnegative,
                                     .coding = coding,
                                     .ridge = ridge},
                                    {.resume_from = Learned{Vectors(start)}});
      REQUIRE(learned.objective.size() == 30);
      CHECK(learned.objective.front() == doctest::Approx(mean + (12 * ridge)).epsilon(1e-5));
      check_falls(learned.objective);
      CHECK(learned.unconverged == 0);
      CHECK((std::ranges::min(learned.atoms.dense().values()) >= 0) == nonnegative);
      for (size_t j = 0; ridge == 0 && j < 12; ++j) CHECK(length(learned.atoms.values(j)) <= 1 + 1e-6);
    }
  }
}

TEST_CASE("sparse-coding and online: a planted dictionary is recovered") {
  const Matrix planted = unit_rows(random_matrix(30, 20, 1));
  const Matrix nonnegative = unit_rows(random_matrix(20, 30, 2, true, 0.3));
  const Vectors signals = mixtures(planted, 1500, false);
  for (const std::string method : {"sparse-coding", "online"}) {
    INFO(method);
    LearnerOptions options{.method = method, .atoms = 30, .rounds = 30, .coding = {.encoder = "lasso", .penalty = 0.4}};
    CHECK(worst_cosine(planted, learn(signals, options)) > 0.99);
    options.coding = {.encoder = "omp", .sparsity = 3};
    CHECK(worst_cosine(planted, learn(signals, options)) > 0.99);
    options = {.method = method, .atoms = 20, .rounds = 30, .nonnegative = true, .coding = {.penalty = 0.1}};
    CHECK(worst_cosine(nonnegative, learn(mixtures(nonnegative, 1000, true), options)) > 0.99);
  }
}

TEST_CASE("sparse-coding and online: unused and repeated atoms are put to work") {
  const Matrix planted{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
  Matrix signals(90, 4);
  for (size_t s = 0; s < signals.rows(); ++s) signals(s, s % 3) = 3;
  for (const std::string method : {"sparse-coding", "online"}) {
    for (const Matrix& start :
         {Matrix{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 1, 0, 0}}}) {
      for (const double ridge : {0.0, 0.1}) {
        INFO(method, " with ridge ", ridge);
        const Learned learned = learn(Vectors(signals), {.method = method, .atoms = 3, .rounds = 10, .ridge = ridge},
                                      {.resume_from = Learned{Vectors(start)}});
        CHECK(worst_cosine(planted, learned) > 0.999);
      }
    }
  }
}

TEST_CASE("online: it reads a batch at a time, each once in a pass, in an order that changes") {
  const Vectors signals(random_matrix(1030, 6, 1));
  const WatchedSignals source(signals);
  const LearnerOptions options = {.method = "online", .atoms = 10, .rounds = 4, .batch = 100};
  const Learned learned = learn(source, options);
  REQUIRE(source.reads.size() == 1 + (4 * 11));
  std::vector last(source.reads.end() - 11, source.reads.end());
  CHECK(last != std::vector(source.reads.end() - 22, source.reads.end() - 11));
  std::ranges::sort(last);
  for (size_t b = 0; b < 11; ++b) CHECK(last[b] == std::pair<size_t, size_t>(100 * b, b < 10 ? 100 : 30));
  const Learned whole = learn(signals, {.method = "sparse-coding", .atoms = 10});
  CHECK(learned.objective.back() < learned.objective.front());
  CHECK(learned.objective.back() == doctest::Approx(whole.objective.back()).epsilon(0.02));
}

TEST_CASE("topographic: neighbours on the grid are more alike than distant atoms, and the objective never rises") {
  // Each signal fills a short arc of a ring. The grid is wide, since on a small one most groups touch any cluster.
  constexpr size_t kSide = 12;
  constexpr size_t kAtoms = kSide * kSide;
  Matrix signals(1000, 24);
  Random random(1, "arcs");
  for (size_t s = 0; s < signals.rows(); ++s) {
    const size_t centre = random.below(24);
    for (size_t i = 0; i < 4; ++i) signals(s, (centre + i) % 24) = static_cast<float>(2 * random.gaussian());
  }
  const auto likeness = [&](const char* method, std::optional<size_t> batch) {
    const Learned learned = learn(Vectors(signals), {.method = method, .atoms = kAtoms, .rounds = 6, .batch = batch});
    check_falls(learned.objective);
    const Matrix atoms = unit_rows(learned.atoms.dense());
    const auto cosines = [&](size_t down, size_t right) {
      double total = 0;
      for (size_t j = 0; j < kAtoms; ++j)
        total +=
            std::abs(slow_dot(atoms.row(j), atoms.row((((j / kSide) + down) % kSide * kSide) + ((j + right) % kSide))));
      return total;
    };
    return (cosines(0, 1) + cosines(1, 0)) / (cosines(6, 6) + cosines(4, 5));
  };
  CHECK(likeness("topographic", 32) > 3);
  CHECK(likeness("sparse-coding", std::nullopt) < 1.5);
}

TEST_CASE("sparse coding learners: the bits depend on neither threads nor a restart") {
  const Vectors signals(times(random_matrix(1100, 8, 1), 2));
  for (const LearnerOptions& options :
       {LearnerOptions{.method = "sparse-coding", .atoms = 16, .rounds = 6},
        {.method = "sparse-coding", .atoms = 16, .rounds = 6, .coding = {.encoder = "log"}, .ridge = 0.01},
        {.method = "online", .atoms = 16, .rounds = 6, .batch = 300},
        {.method = "topographic", .atoms = 16, .rounds = 6, .batch = 20}}) {
    INFO(options.method);
    std::vector<Learned> states;
    Learned alone;
    with_threads(1, [&] {
      alone = learn(signals, options, {.after_round = [&](const Learned& state) { states.push_back(state); }});
    });
    with_threads(2, [&] {
      for (const Learned& again : {learn(signals, options), learn(signals, options, {.resume_from = states.at(3)})}) {
        CHECK(again.atoms == alone.atoms);
        CHECK(again.objective == alone.objective);
      }
    });
  }
}

TEST_CASE("sparse coding learners: a solver that stops short is counted, and bad input is refused by name") {
  const Vectors signals(random_matrix(100, 8, 1));
  for (const std::string method : {"sparse-coding", "online", "topographic"}) {
    const auto with = [&](const EncodeOptions& coding) {
      return learn(signals, {.method = method, .atoms = 25, .rounds = 2, .coding = coding});
    };
    CHECK(with({.penalty = 0.05, .solver_iterations = 1}).unconverged > 0);
    CHECK_MENTIONS(refusal([&] { with({.penalty = -1}); }), "penalty is -1");
  }
  const auto refused = [&](const LearnerOptions& options) { return refusal([&] { learn(signals, options); }); };
  CHECK_MENTIONS(refused({.method = "topographic", .atoms = 20}), "20 atoms make none: try 16 or 25");
  CHECK_MENTIONS(refused({.method = "topographic", .atoms = 4}), "at least 3 × 3 atoms, but 4 atoms make none: try 9");
  CHECK_MENTIONS(refused({.method = "topographic", .atoms = 9, .coding = {.smoothing = 0}}), "smoothing is 0");
  for (const char* method : {"online", "topographic"})
    CHECK_MENTIONS(refused({.method = method, .atoms = 9, .batch = 0}), "batch is 0");
  CHECK_MENTIONS(refused({.method = "online", .atoms = 101, .batch = 30}), "of the 100 signals only 100 are distinct");
  for (const std::string method : {"sparse-coding", "online"}) {
    CHECK_MENTIONS(refused({.method = method, .atoms = 9, .coding = {.encoder = "lasso", .penalty = 50}}),
                   "lower the penalty (50)");
  }
}

TEST_CASE("sparse coding: nonnegative codes of signed signals keep their signed atoms") {
  const Vectors signals(random_matrix(200, 6, 1, false, 1));
  for (const char* method : {"sparse-coding", "online"}) {
    const Learned learned = learn(signals, {.method = method, .atoms = 8, .rounds = 2, .nonnegative = true});
    CHECK(std::ranges::min(learned.atoms.dense().values()) < -0.1);
  }
}

}  // namespace nomp::detail

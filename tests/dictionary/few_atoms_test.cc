// Learners on few atoms, coherent atoms and few dimensions.
#include <numbers>

#include "nomp/network/recipe.h"
#include "support/checks.h"
#include "support/learning.h"
#include "support/numbers.h"
#include "worst_cosine.h"

namespace nomp::detail {
namespace {

/// Each atom is in a signal with its own chance, and then has a weight from 0.5 to 1.5.
Vectors sparse_mixtures(const Matrix& planted, const std::vector<double>& chances) {
  const Vectors atoms(planted);
  Matrix signals(2500, planted.cols());
  Random random(1, "sparse mixtures");
  for (size_t s = 0; s < signals.rows(); ++s) {
    for (size_t atom = 0; atom < planted.rows(); ++atom) {
      if (random.uniform() < chances[atom])
        atoms.add_row(atom, static_cast<float>(0.5 + random.uniform()), signals.row(s));
    }
  }
  return Vectors(std::move(signals));
}

/// In degrees, between a planted atom and the nearest learned one, for the atom that was found worst.
double worst_angle(const Matrix& planted, const Learned& learned) {
  return std::acos(worst_cosine(planted, learned)) * 180 / std::numbers::pi;
}

Matrix pair_apart(double degrees) {
  const auto half = static_cast<float>(std::tan(degrees * std::numbers::pi / 360));
  return unit_rows({{1 + half, 1 - half, 0}, {1 - half, 1 + half, 0}});
}

}  // namespace

TEST_CASE("few atoms: online keeps both of two coherent atoms, as sparse-coding does") {
  for (const Matrix& planted :
       {unit_rows({{0.6F, 0.75F, 0.28F}, {0.1F, 0.95F, 0.2F}}), pair_apart(15), pair_apart(25)}) {
    const Vectors signals = sparse_mixtures(planted, {0.5, 0.5});
    for (const char* method : {"online", "sparse-coding"}) {
      for (const uint64_t seed : {1, 2, 3}) {
        INFO(std::string(method), ", seed ", seed);
        CHECK(worst_angle(planted,
                          learn(signals, {.method = method, .atoms = 2, .seed = seed, .coding = {.penalty = 0.2}})) <
              2);
      }
    }
  }
}

TEST_CASE("few atoms: online keeps a rare atom, which a small batch often lacks") {
  const Matrix planted = unit_rows({{1, 0.05F, 0.05F}, {0.05F, 1, 0.05F}, {0.05F, 0.05F, 1}});
  const Vectors signals = sparse_mixtures(planted, {0.02, 0.2, 0.2});
  for (const uint64_t seed : {1, 2, 3, 4}) {
    const LearnerOptions options{
        .method = "online", .atoms = 3, .seed = seed, .nonnegative = true, .coding = {.penalty = 0.2}, .batch = 32};
    CHECK(worst_angle(planted, learn(signals, options, {.resume_from = Learned{Vectors(planted)}})) < 5);
  }
}

TEST_CASE("few atoms: the clusterings find two atoms that are nearer than their near copies") {
  const Matrix planted = pair_apart(15);
  const Vectors signals = sparse_mixtures(planted, {0.2, 0.2});
  for (const char* method : {"alternating-minimisation", "overlapping-clustering"}) {
    for (const uint64_t seed : {1, 2, 3})
      CHECK(worst_angle(planted,
                        learn(signals, {.method = method, .atoms = 2, .seed = seed, .coding = {.sparsity = 1}})) < 4);
  }
}

TEST_CASE("few atoms: a layer's default sparsities are lowered to its atoms") {
  const auto resolved = [](const char* encoder) {
    const Settings given = Settings().set("features", 4).set("encoder", encoder).set("dictionary", "ksvd");
    Fields visit = Fields::reading(given);
    LayerRecipe layer;
    layer.fields(visit, true);
    return std::pair(visit.resolved().number("sparsity"), visit.resolved().number("learn_sparsity"));
  };
  CHECK(resolved("nomp") == std::pair(4.0, 4.0));
  CHECK(resolved("omp") == std::pair(2.0, 2.0));
}

TEST_CASE("few atoms: pca finds axes whose spread is a hundred thousandth of the first's") {
  // Over all choices of sign, the parts along these orthogonal axes are uncorrelated.
  const Matrix planted = unit_rows({{1, 2, 2, 4}, {2, -1, 4, -2}, {2, -4, -1, 2}, {4, 2, -2, -1}});
  const Vectors axes(planted);
  const std::vector<float> spreads{1, 1e-4F, 3e-5F, 1e-5F};
  Matrix signals(16, 4);
  for (size_t s = 0; s < signals.rows(); ++s) {
    for (size_t axis = 0; axis < 4; ++axis)
      axes.add_row(axis, ((s >> axis) & 1U) != 0 ? spreads[axis] : -spreads[axis], signals.row(s));
  }
  const Learned learned = learn(Vectors(signals), {.method = "pca", .atoms = 3});
  for (size_t axis = 0; axis < 3; ++axis)
    CHECK(std::abs(slow_dot(learned.atoms.dense().row(axis), planted.row(axis))) > 0.9999);
  CHECK(learned.objective.back() / 1e-10 == doctest::Approx(1).epsilon(0.02));
}

}  // namespace nomp::detail

// Barak, Kelner and Steurer, "Dictionary learning and tensor decomposition via the sum-of-squares method", 2015.
//
// After whitening, the quartic P(u) = mean ⟨y, u⟩⁴ of sparse signals peaks on the sphere at the atoms. For each atom:
//
//   1. Maximise P over pseudo-distributions of degree 4, a semidefinite program in the fourth moments of u.
//   2. Reweight the solution by ⟨w, u⟩² for a Gaussian w, and take the top eigenvector of its second moments.
//   3. Keep the next program away from what has been found.
//
// docs/algorithms.md lists the departures from the source.

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/base/random.h"
#include "nomp/dictionary/learner.h"
#include "nomp/dictionary/provable/drawn_signals.h"
#include "nomp/dictionary/provable/load_solvers.h"
#include "nomp/dictionary/unlearned.h"
#include "nomp/linalg/eigen.h"

namespace nomp::detail {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Spectrum = Eigen::SelfAdjointEigenSolver<MatrixXd>;

constexpr size_t kMostDimensions = 16;
constexpr size_t kMostAtoms = 64;
constexpr size_t kMostSignals = 1 << 20;
constexpr size_t kReweightings = 200;
/// A variance below this share of the largest is rounding.
constexpr double kFlat = 1e-10;
/// The most that Σ ⟨u, found atom⟩⁴ may be on average, where the atoms are too many to be orthogonal.
constexpr double kMostOverlap = 0.3;

/// The products uᵢuⱼ for j ≤ i, weighted so that ⟨lift(u), lift(v)⟩ = ⟨u, v⟩². A quartic is then a quadratic form in
/// it.
struct Lift {
  struct Pair {
    Index i, j;
    double weight;
  };

  explicit Lift(Index its_dimension) : dimension(its_dimension) {
    for (Index i = 0; i < dimension; ++i) {
      for (Index j = 0; j <= i; ++j) pairs.push_back({i, j, i == j ? 1 : std::numbers::sqrt2});
    }
  }

  Index size() const { return std::ssize(pairs); }

  /// Of each column.
  MatrixXd operator()(const MatrixXd& vectors) const {
    MatrixXd lifted(size(), vectors.cols());
    for (Index p = 0; const auto& [i, j, weight] : pairs)
      lifted.row(p++) = weight * vectors.row(i).cwiseProduct(vectors.row(j));
    return lifted;
  }

  /// The form of Σ ⟨u, column⟩⁴.
  MatrixXd fourth_powers(const MatrixXd& vectors) const {
    constexpr Index kBlock = 256;
    MatrixXd form = MatrixXd::Zero(size(), size());
    for (Index first = 0; first < vectors.cols(); first += kBlock) {
      const MatrixXd lifted = (*this)(vectors.middleCols(first, std::min(kBlock, vectors.cols() - first)));
      form += lifted * lifted.transpose();
      stop_if_asked();
    }
    return form;
  }

  /// Takes lift(u) back to uuᵀ.
  MatrixXd square(const VectorXd& lifted) const {
    MatrixXd matrix(dimension, dimension);
    for (Index p = 0; const auto& [i, j, weight] : pairs) matrix(i, j) = matrix(j, i) = lifted[p++] / weight;
    return matrix;
  }

  Index dimension;
  std::vector<Pair> pairs;
};

/// One variable: the pseudo-expectation of a monomial of degree 4. It starts at its value under a Gaussian.
struct Moment : SemidefiniteVariable {
  /// What a unit of it adds to ‖u‖⁴ and to the overlap.
  double norm = 0, overlap = 0;
};

struct Relaxation {
  /// The pseudo-expectation of lift(u) lift(u)ᵀ.
  MatrixXd moments;
  /// No direction that the constraints allow has a larger P.
  double bound = 0;
  bool converged = false;
};

/// Maximises the form `gain` over pseudo-distributions with ‖u‖⁴ ≤ 1 and the form `overlap` at most kMostOverlap.
Relaxation relax(const Lift& lift, const MatrixXd& gain, const MatrixXd& overlap) {
  std::map<std::array<Index, 4>, Moment> variables;
  const auto for_each_entry = [&](const auto& visit) {
    for (Index p = 0; p < lift.size(); ++p) {
      for (Index q = 0; q <= p; ++q) {
        const Lift::Pair& left = lift.pairs[static_cast<size_t>(p)];
        const Lift::Pair& right = lift.pairs[static_cast<size_t>(q)];
        std::array monomial{left.i, left.j, right.i, right.j};
        std::ranges::sort(monomial);
        visit(p, q, left.weight * right.weight, variables[monomial]);
      }
    }
  };
  for_each_entry([&](Index p, Index q, double weight, Moment& moment) {
    moment.entries.add(p, q, weight);
    const double both_triangles = p == q ? weight : 2 * weight;
    moment.gain += both_triangles * gain(p, q);
    moment.overlap += both_triangles * overlap(p, q);
    moment.norm += p == q ? weight : 0;
  });

  // The two inequalities are two more entries of the diagonal.
  const Index last = lift.size() + 1;
  PackedMatrix constant;
  constant.add(last - 1, last - 1, 1);
  constant.add(last, last, kMostOverlap);
  double used = 0;
  for (auto& [monomial, moment] : variables) {
    if (moment.norm != 0) moment.entries.add(last - 1, last - 1, -moment.norm);
    if (moment.overlap != 0) moment.entries.add(last, last, -moment.overlap);
    const auto [a, b, c, d] = monomial;
    if (a == b && c == d) moment.value = a == c ? 3 : 1;
    used += moment.value * (moment.norm + (moment.overlap / kMostOverlap));
  }
  std::vector<SemidefiniteVariable*> in_order;
  for (auto& [monomial, moment] : variables) in_order.emplace_back(&moment)->value /= 2 * used;

  const auto [bound, converged] =
      load_solvers().solve_semidefinite(in_order, constant, static_cast<int>(last + 1), current_stop());
  stop_if_asked();
  Relaxation solved{MatrixXd(lift.size(), lift.size()), bound, converged};
  for_each_entry([&](Index p, Index q, double weight, const Moment& moment) {
    solved.moments(p, q) = solved.moments(q, p) = weight * moment.value;
  });
  return solved;
}

/// The best direction that reweighting gives: of the largest P, once it is short enough to meet the overlap's limit.
VectorXd round_to_direction(const Lift& lift, const MatrixXd& moments, const MatrixXd& gain, const MatrixXd& overlap,
                            Random random) {
  VectorXd best;
  double best_value = -1;
  for (size_t trial = 0; trial < kReweightings; ++trial) {
    VectorXd gaussian(lift.dimension);
    for (double& value : gaussian) value = random.gaussian();
    const VectorXd direction = Spectrum(lift.square(moments * lift(gaussian))).eigenvectors().rightCols<1>();
    const VectorXd lifted = lift(direction);
    const double value = lifted.dot(gain * lifted) / std::max(1.0, lifted.dot(overlap * lifted) / kMostOverlap);
    if (value > best_value) {
      best = direction;
      best_value = value;
    }
  }
  return best;
}

/// The signals are mixing × whitened, and the rows of `whitened` are orthogonal with a mean square of 1.
struct Whitened {
  MatrixXd mixing;
  MatrixXd whitened;

  explicit Whitened(const Matrix& sample) {
    const MatrixXd signals = transposed(sample).cast<double>();
    const Spectrum spectrum(MatrixXd(signals * signals.transpose() / static_cast<double>(signals.cols())));
    const Index rank = (spectrum.eigenvalues().array() > kFlat * spectrum.eigenvalues().maxCoeff()).count();
    const VectorXd deviations = spectrum.eigenvalues().tail(rank).cwiseSqrt();
    mixing = spectrum.eigenvectors().rightCols(rank) * deviations.asDiagonal();
    whitened =
        MatrixXd((spectrum.eigenvectors().rightCols(rank) * deviations.cwiseInverse().asDiagonal()).transpose()) *
        signals;
  }

  /// Keeps the directions that are orthogonal to this one, which also makes the next program smaller.
  void remove(const VectorXd& direction) {
    const MatrixXd rest =
        Spectrum(MatrixXd(direction * direction.transpose())).eigenvectors().leftCols(direction.size() - 1);
    mixing = mixing * rest;
    whitened = MatrixXd(rest.transpose()) * whitened;
  }
};

/// Its objective has each program's bound, in the order of the atoms.
Learned sum_of_squares(const Vectors& signals, const DictionaryOptions& options) {
  pin_eigen_blocking();
  Whitened y(draw_signals(signals, kMostSignals, options.seed));
  const bool overcomplete = options.atoms > signals.cols();
  // These stay where the signals span too few dimensions.
  Matrix atoms = random_atoms(signals.cols(), options).dense();
  Learned learned;
  for (std::vector<VectorXd> found; learned.objective.size() < options.atoms && y.whitened.rows() > 0;) {
    const size_t atom = learned.objective.size();
    const Lift lift(y.whitened.rows());
    const MatrixXd gain = lift.fourth_powers(y.whitened) / static_cast<double>(y.whitened.cols());
    MatrixXd overlap = MatrixXd::Zero(lift.size(), lift.size());
    for (const VectorXd& direction : found) overlap += lift.fourth_powers(direction);

    const Relaxation relaxation = relax(lift, gain, overlap);
    const VectorXd direction =
        round_to_direction(lift, relaxation.moments, gain, overlap, Random(options.seed, "reweighting", atom));
    const VectorXd unwhitened = (y.mixing * direction).normalized();
    std::ranges::transform(unwhitened, atoms.row(atom).begin(), [](double value) { return static_cast<float>(value); });
    learned.objective.push_back(relaxation.bound);
    learned.unconverged += relaxation.converged ? 0 : 1;
    if (overcomplete) {
      found.push_back(direction);
    } else {
      y.remove(direction);
    }
  }
  learned.atoms = Vectors(std::move(atoms));
  return learned;
}

double count_moments(double dimension) { return dimension * (dimension + 1) * (dimension + 2) * (dimension + 3) / 24; }

class SumOfSquares final : public Learner {
 public:
  SumOfSquares() : Learner(LearnerTraits{}) {}

  Learned fit(const Vectors& signals, const LearnerHooks& hooks) const override {
    if (hooks.resume_from) return *hooks.resume_from;
    Learned learned = sum_of_squares(signals, *this);
    hooks.after_round(learned);
    return learned;
  }

  void require_size(size_t dimension) const override {
    if (dimension > kMostDimensions) {
      refuse(
          "the learner sum-of-squares takes at most {} dimensions, but the signals have {}: each atom would need a "
          "semidefinite program in {:.0f} variables, whose time grows with their cube",
          kMostDimensions, dimension, count_moments(static_cast<double>(dimension)));
    }
    if (atoms > kMostAtoms) {
      refuse("the learner sum-of-squares learns at most {} atoms, by a semidefinite program each, but {} are wanted",
             kMostAtoms, atoms);
    }
  }

  double extra_bytes(double signals, double dimension) const override {
    return (8 * std::pow(count_moments(dimension), 2)) + (28 * dimension * std::min<double>(signals, kMostSignals));
  }

  double extra_seconds(double dimension) const override {
    const double moments = count_moments(dimension);
    const auto wanted = static_cast<double>(atoms);
    return (wanted > dimension ? wanted : 2) * moments * moments * (1e-6 + (3e-10 * moments));
  }
};

const Registered<SumOfSquares> kSumOfSquares("sum-of-squares", "up to 16 dimensions, by semidefinite programs", 1);

}  // namespace
}  // namespace nomp::detail

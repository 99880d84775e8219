// Orthogonal matching pursuit and its nonnegative form (the paper's section 3.1), which approximates
//
//     min ‖x − Dz‖  subject to  ‖z‖₀ ≤ k  and  z ≥ 0.
#include "nomp/coding/pursuit.h"

#include <algorithm>
#include <cmath>

#include "nomp/coding/atom_search.h"
#include "nomp/coding/least_squares.h"

namespace nomp::detail {
namespace {

/// The state of one signal's pursuit; each thread has one.
class Pursuer {
 public:
  void encode(const UnitAtoms& atoms, const PursuitOptions& options, Batch& batch, CodeSink& sink) {
    search_.start_batch(atoms, batch, options.sparsity, options.rule == PursuitRule::kSigned);
    for (size_t row = 0; row < batch.signals().rows(); ++row) {
      const double norm = search_.start_signal(row);
      pursue(options);
      sink.put(row, code(atoms, norm));
    }
  }

 private:
  void pursue(const PursuitOptions& options) {
    coefficients_.clear();
    unconstrained_.reset(options.sparsity);
    if (options.rule == PursuitRule::kExact) constrained_.reset(options.sparsity);
    double residual_bound = 1;

    while (coefficients_.size() < options.sparsity) {
      // Step 1: select the atom with the highest correlation with the residual, and stop if there is none.
      const auto found = search_.take_best(coefficients_, residual_bound);
      if (!found) return;

      // Step 2: fit the coefficients of all selected atoms. One that adds nothing to their span ends the pursuit.
      if (!unconstrained_.add(found->with_taken, found->with_signal)) return;
      if (options.rule == PursuitRule::kExact) constrained_.add(found->with_taken, found->with_signal);
      const auto fit = options.rule == PursuitRule::kExact ? constrained_.solution() : unconstrained_.solution();
      coefficients_.assign(fit.begin(), fit.end());

      // Step 3: the new residual is x − Dz. It is never formed, since the search works from the coefficients.
      if (options.rule == PursuitRule::kTruncating) residual_bound = truncate();
    }
  }

  /// Sets negative coefficients to zero. Returns a bound on the residual, which that can make longer than x.
  double truncate() {
    double removed = 0;
    for (double& coefficient : coefficients_) {
      removed += std::max(-coefficient, 0.0);
      coefficient = std::max(coefficient, 0.0);
    }
    return std::max(1.0, std::sqrt(unconstrained_.squared_residual() + (removed * removed)));
  }

  /// The nonzero coefficients by ascending atom, in the scale of the caller's signal and atoms.
  SparseRow code(const UnitAtoms& atoms, double norm) {
    const auto taken = search_.taken().first(coefficients_.size());
    indices_.resize(taken.size());
    values_.resize(taken.size());
    for (size_t j = 0; j < taken.size(); ++j) {
      // Counting has no branch to mispredict, and beats sorting at these sizes.
      const auto rank =
          static_cast<size_t>(std::ranges::count_if(taken, [&](uint32_t atom) { return atom < taken[j]; }));
      indices_[rank] = taken[j];
      values_[rank] = static_cast<float>(coefficients_[j] * norm * atoms.inverse_length(taken[j]));
    }
    size_t size = 0;
    for (size_t j = 0; j < taken.size(); ++j) {
      indices_[size] = indices_[j];
      values_[size] = values_[j];
      size += values_[j] != 0 ? 1 : 0;
    }
    return {{indices_.data(), size}, {values_.data(), size}};
  }

  AtomSearch search_;
  LeastSquares unconstrained_;
  NonnegativeLeastSquares constrained_;
  std::vector<double> coefficients_;
  std::vector<uint32_t> indices_;
  std::vector<float> values_;
};

class Pursuit final : public Encoder {
 public:
  Pursuit(const Dictionary& dictionary, const PursuitOptions& options)
      : options_(options),
        atoms_(dictionary,
               options.allow_gram && options.sparsity > 1 && dictionary.size() <= UnitAtoms::kMostGramAtoms) {
    // More atoms than dimensions cannot be independent.
    options_.sparsity = std::min(options.sparsity, dictionary.dimension());
  }

  void encode(Batch& batch, CodeSink& sink) const override {
    thread_local Pursuer pursuer;
    pursuer.encode(atoms_, options_, batch, sink);
  }

 private:
  PursuitOptions options_;
  UnitAtoms atoms_;
};

}  // namespace

std::unique_ptr<Encoder> make_pursuit(const Dictionary& dictionary, const PursuitOptions& options) {
  return std::make_unique<Pursuit>(dictionary, options);
}

std::unique_ptr<Encoder> make_omp(const Dictionary& dictionary, const EncodeOptions& options) {
  return make_pursuit(dictionary, {PursuitRule::kSigned, options.sparsity.value()});
}

std::unique_ptr<Encoder> make_nomp(const Dictionary& dictionary, const EncodeOptions& options) {
  return make_pursuit(dictionary,
                      {options.exact ? PursuitRule::kExact : PursuitRule::kTruncating, options.sparsity.value()});
}

}  // namespace nomp::detail

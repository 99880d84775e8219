#include "nomp/coding/penalised/lasso.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "nomp/base/parallel.h"
#include "nomp/coding/deferred_gram.h"
#include "nomp/coding/encoder_method.h"
#include "nomp/coding/penalised/lasso_solver.h"
#include "nomp/coding/pursuit/nnls.h"

namespace nomp::detail {
namespace {

double paying_signals(double atoms, double dimension, bool are_sparse) {
  // Without it, a round takes a product with every atom, and about so many among the members and the candidates.
  constexpr double kRounds = 5;
  constexpr double kProductsOfFew = 10000;
  // Storing an entry takes as long as so many multiplications.
  constexpr double kStoring = 100;
  if (4 * atoms * atoms > kMostGramBytes) return HUGE_VAL;
  if (are_sparse) return 0;
  return std::max(kLeastGramSignals,
                  atoms * atoms * (1 + (kStoring / dimension)) / (kRounds * (atoms + kProductsOfFew)));
}

class Lasso final : public Encoder {
 public:
  Lasso(const Dictionary& dictionary, const LassoOptions& options)
      : problem_(dictionary, options),
        gram_(paying_signals(static_cast<double>(dictionary.size()), static_cast<double>(dictionary.dimension()),
                             dictionary.atoms().is_sparse()),
              options.gram, [this] { return problem_.gram(); }) {}

  void expect(size_t signals) const override { gram_.expect(signals); }

  void encode(Batch& batch, CodeSink& sink) const override {
    thread_local LassoSolver solver;
    const Buffer<float>* gram = gram_.serve(batch.signals().rows());
    unconverged_ += solver.encode(problem_, gram != nullptr ? gram->data() : nullptr, batch.signals(), sink);
  }
  size_t unconverged() const override { return unconverged_; }

 private:
  LassoProblem problem_;
  mutable DeferredGram<Buffer<float>> gram_;
  mutable std::atomic<size_t> unconverged_ = 0;
};

class LassoMethod final : public EncoderMethod {
 public:
  explicit LassoMethod(bool nonnegative) : nonnegative_(nonnegative) {
    // Signed codes then have 20 to 30 nonzeros, near NOMP's 20. Splitting signs keeps a patch's length, so it carries
    // over to nonnegative codes, which have about 8, and hardly more at a quarter of it.
    penalty = 1;
  }

  void fields(Fields& visit) override {
    EncoderMethod::fields(visit);
    solver_fields(visit, tolerance_, rounds_);
    if (nonnegative_ && penalty == 0.0) visit.uses(kNnls);
  }

  bool is_nonnegative() const override { return nonnegative_; }
  bool has_dense_codes() const override { return false; }

  std::unique_ptr<Encoder> prepare(const Dictionary& dictionary) const override {
    return make_lasso_solver(dictionary, {*penalty, nonnegative_, tolerance_, rounds_});
  }

  CodingCost cost(const CodingShape& shape) const override {
    const bool has_gram = shape.signals >= paying_signals(shape.atoms, shape.dimension, shape.density < 1);
    const double nonzeros = std::min(shape.atoms, nonnegative_ ? 12.0 : 25.0);
    const double scratch = (16 * std::pow(std::min(shape.atoms, shape.dimension), 2)) + (has_gram ? 0 : 16e6);
    return {.prepare_seconds = has_gram ? shape.atoms * shape.correlate_seconds() : 0,
            .seconds = (nonnegative_ ? 8 : 18) * shape.correlate_seconds(),
            .nonzeros = nonzeros,
            .bytes = (has_gram ? 4 * shape.atoms * shape.atoms : 0) + (scratch * static_cast<double>(thread_count()))};
  }

 private:
  bool nonnegative_;
  double tolerance_ = 1e-5;
  size_t rounds_ = 1000;
};

const Registered<LassoMethod> kLasso("lasso", "min ‖x − Dz‖² + λ‖z‖₁", 1, false);
const Registered<LassoMethod> kNonnegativeLasso("nonnegative-lasso", "the lasso with z ≥ 0", 1, true);

}  // namespace

std::unique_ptr<Encoder> make_lasso_solver(const Dictionary& dictionary, const LassoOptions& options) {
  return std::make_unique<Lasso>(dictionary, options);
}

}  // namespace nomp::detail

// Takes a batch through the pursuit: a signal at a time with a Gram matrix, and else all of them a round at a time.
#include "nomp/coding/pursuit/pursuit.h"

#include <algorithm>

#include "nomp/base/parallel.h"
#include "nomp/coding/deferred_gram.h"
#include "nomp/coding/pursuit/gram_screen.h"
#include "nomp/coding/pursuit/pursuer.h"
#include "nomp/coding/pursuit/residual_screen.h"

namespace nomp::detail {
namespace {

/// Each thread has one.
struct Scratch {
  std::vector<double> inverse_norms;
  std::vector<Pursuer> pursuers;
  GramScreen gram_screen;
  ResidualScreen residual_screen;
  QrFit double_fit;
};

class Pursuit final : public Encoder {
 public:
  Pursuit(const Dictionary& dictionary, const PursuitOptions& options)
      : problem_(dictionary, options),
        tables_(pursuit_gram_signals(static_cast<double>(dictionary.size()), static_cast<double>(problem_.rounds),
                                     problem_.atoms.is_sparse()),
                options.gram, [this] { return GramTables(problem_.atoms, problem_.rounds); }) {
    const UnitAtoms& atoms = problem_.atoms;
    if (!atoms.is_sparse() && !tables_.is_ready())
      bytes_ = BytePanels(atoms.dense_atom(0), atoms.size(), dictionary.dimension(), atoms.padded_dimension());
  }

  void expect(size_t signals) const override { tables_.expect(signals); }

  void encode(Batch& batch, CodeSink& sink) const override {
    thread_local Scratch scratch;
    const size_t count = batch.signals().rows();
    if (scratch.pursuers.size() < count) scratch.pursuers.resize(count);
    scratch.inverse_norms.resize(count);
    for (size_t row = 0; row < count; ++row) {
      const double norm = length(batch.signals().row(row));
      scratch.inverse_norms[row] = norm > 0 ? 1 / norm : 0;
    }
    const GramTables* tables = tables_.serve(count);
    tables != nullptr ? one_by_one(*tables, batch, scratch, sink) : together(batch, scratch, sink);
  }

 private:
  void one_by_one(const GramTables& tables, Batch& batch, Scratch& scratch, CodeSink& sink) const {
    GramScreen& screen = scratch.gram_screen;
    screen.start_batch(problem_.atoms, tables, batch, scratch.inverse_norms);
    for (size_t row = 0; row < batch.signals().rows(); ++row) {
      Pursuer& pursuer = scratch.pursuers.front();
      pursuer.start(problem_, tables.exact(), batch, row, scratch.inverse_norms[row]);
      screen.start_signal(row, batch.signals().row(row));
      while (pursuer.goes_on()) {
        const auto coefficients = pursuer.coefficients();
        pursuer.advance(screen.screen(pursuer.search(), coefficients, pursuer.residual_bound(),
                                      coefficients.size() + 1 == problem_.rounds));
      }
      sink.put(row, pursuer.finish(scratch.double_fit));
    }
  }

  void together(Batch& batch, Scratch& scratch, CodeSink& sink) const {
    const auto pursuers = std::span(scratch.pursuers).first(batch.signals().rows());
    for (size_t row = 0; row < pursuers.size(); ++row)
      pursuers[row].start(problem_, nullptr, batch, row, scratch.inverse_norms[row]);
    for (std::vector<AtomSearch*> searches;; searches.clear()) {
      stop_if_asked();
      for (Pursuer& pursuer : pursuers) {
        if (pursuer.goes_on()) searches.emplace_back(&pursuer.search())->form_residual(pursuer.coefficients());
      }
      if (searches.empty()) break;
      scratch.residual_screen.multiply(problem_.atoms, bytes_, searches);
      size_t slot = 0;
      for (Pursuer& pursuer : pursuers) {
        if (pursuer.goes_on()) pursuer.advance(scratch.residual_screen.screen(slot++, pursuer.search()));
      }
    }
    for (size_t row = 0; row < pursuers.size(); ++row) sink.put(row, pursuers[row].finish(scratch.double_fit));
  }

  PursuitProblem problem_;
  mutable DeferredGram<GramTables> tables_;
  BytePanels bytes_;
};

}  // namespace

double pursuit_gram_signals(double atoms, double rounds, bool are_sparse) {
  // Pursuits that may go on for longer seldom do, and gain less from it with each round.
  constexpr double kUsualRounds = 32;
  if (rounds <= 1) return 0;
  if (atoms * atoms * (are_sparse ? 6 : 2) > kMostGramBytes) return HUGE_VAL;
  // Its products of sparse atoms have other bits than those computed singly, so it must be there from the start.
  if (are_sparse) return 0;
  // Half a row takes as long as one product in 8 bits, or as two if it is in float.
  return std::max(kLeastGramSignals,
                  (atoms > GramTables::kMostFloatAtoms ? atoms + GramTables::kMostFloatAtoms : 2 * atoms) /
                      std::min(rounds, kUsualRounds));
}

std::unique_ptr<Encoder> make_pursuit(const Dictionary& dictionary, const PursuitOptions& options) {
  return std::make_unique<Pursuit>(dictionary, options);
}

}  // namespace nomp::detail

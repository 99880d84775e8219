// Spherical K-means:
//
//     min Σ ‖x − Dz‖²  subject to  ‖z‖₀ ≤ 1  and  ‖d‖ = 1 for each atom.
//
// Assigning a signal to its best atom is a pursuit of one round, so it runs on the same kernels.
#include "nomp/dictionary/kmeans.h"

#include "nomp/base/random.h"
#include "nomp/coding/pursuit.h"
#include "nomp/dictionary/atoms.h"
#include "nomp/dictionary/unlearned.h"

namespace nomp::detail {
namespace {

struct Member {
  size_t signal;
  float correlation;
};

void run_round(const Vectors& signals, double energy, const LearnerOptions& options, Learned& state) {
  const Dictionary dictionary(std::move(state.atoms));
  const auto nearest =
      make_pursuit(dictionary, {options.nonnegative ? PursuitRule::kTruncating : PursuitRule::kSigned, 1});
  const SparseMatrix codes = encode_all(dictionary, *nearest, signals);

  std::vector<std::vector<Member>> members(options.atoms);
  double explained = 0;
  for (size_t signal = 0; signal < signals.rows(); ++signal) {
    const SparseRow code = codes.row(signal);
    if (code.size() == 0) continue;
    members[code.indices[0]].push_back({signal, code.values[0]});
    explained += double{code.values[0]} * code.values[0];
  }

  Random random(options.seed, "reseeded atoms", state.objective.size());
  for (auto& cluster : members) {
    while (cluster.empty()) {
      const size_t signal = random.below(signals.rows());
      if (const double norm = length(signals.values(signal)); norm > 0)
        cluster.push_back({signal, static_cast<float>(norm)});
    }
  }

  // Weights in units of the typical signal keep the sums within float's range at any scale of the input.
  const double unit = static_cast<double>(signals.rows()) / energy;
  state.atoms = build_atoms(options.atoms, signals.cols(), options.density, [&](size_t i, std::span<float> atom) {
    for (const Member& member : members[i]) {
      signals.add_row(member.signal, static_cast<float>(member.correlation * unit), atom);
    }
  });
  state.objective.push_back((energy - explained) / static_cast<double>(signals.rows()));
}

}  // namespace

Learned kmeans(const Vectors& signals, const LearnerOptions& options, const LearnerHooks& hooks) {
  Learned state = hooks.resume_from ? *hooks.resume_from : sampled_atoms(signals, options, hooks);
  double energy = 0;
  for (size_t signal = 0; signal < signals.rows(); ++signal) {
    const double norm = length(signals.values(signal));
    energy += norm * norm;
  }
  while (state.objective.size() < options.rounds) {
    run_round(signals, energy, options, state);
    hooks.after_round(state);
  }
  return state;
}

}  // namespace nomp::detail

#include "nomp/coding/pursuit/nnls.h"

#include <algorithm>
#include <cmath>

namespace nomp::detail {
namespace {

class Nnls {
 public:
  Nnls(QrFit& fit, std::span<const uint32_t> taken, std::span<const double> weights)
      : fit_(&fit), states_(fit.atom_count(), State::kUntaken), taken_(taken.size()) {
    for (size_t i = 0; i < taken.size(); ++i) {
      states_[taken[i]] = State::kAtZero;
      if (i < weights.size() && weights[i] > 0) join(taken[i], weights[i]);
    }
  }

  SparseRow solve(size_t most_taken, double enough) {
    for (double least = HUGE_VAL; least > QrFit::kExplained;) {
      step_until_feasible();
      if (const double residual = fit_->form_residual(weights_); residual < least) {
        least = residual;
        std::ranges::replace(states_, State::kTried, State::kAtZero);
        if (least <= QrFit::kExplained) break;
      }
      auto atom = best_among(State::kAtZero);
      if (!atom && least * fit_->signal_length() > enough && taken_++ < most_taken) atom = best_among(State::kUntaken);
      if (!atom) break;
      if (!join(*atom, 0)) states_[*atom] = State::kTried;
    }
    return fit_->code(weights_);
  }

 private:
  /// kTried is at zero too, and may not join again until the residual has fallen. That rules out cycles.
  enum class State : uint8_t { kUntaken, kAtZero, kMember, kTried };

  bool join(uint32_t atom, double weight) {
    if (!fit_->join(atom)) return false;
    weights_.push_back(weight);
    states_[atom] = State::kMember;
    return true;
  }

  /// Moves the weights to the least-squares fit, less the members that reach zero on the way.
  void step_until_feasible() {
    while (true) {
      const std::vector<double> target = fit_->solution();
      double step = 1;
      size_t blocking = target.size();
      for (size_t i = 0; i < target.size(); ++i) {
        const double now = weights_[i];
        const double reach = now > 0 ? now / (now - target[i]) : 0;
        if (target[i] > 0 || reach > step) continue;
        step = reach;
        blocking = i;
      }
      for (size_t i = 0; i < target.size(); ++i) weights_[i] = std::lerp(weights_[i], target[i], step);
      if (blocking == target.size()) return;
      states_[fit_->members()[blocking]] = State::kTried;
      weights_.erase(weights_.begin() + static_cast<ptrdiff_t>(blocking));
      fit_->leave(blocking);
    }
  }

  std::optional<uint32_t> best_among(State state) const {
    return fit_->best_atom([&](uint32_t atom) { return states_[atom] == state; });
  }

  QrFit* fit_;
  std::vector<State> states_;
  std::vector<double> weights_;
  size_t taken_;
};

}  // namespace

SparseRow solve_nnls(QrFit& fit, std::span<const uint32_t> taken, std::span<const double> weights, size_t most_taken,
                     double enough) {
  return Nnls(fit, taken, weights).solve(most_taken, enough);
}

}  // namespace nomp::detail

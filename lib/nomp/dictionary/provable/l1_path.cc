// The homotopy method. At each solution the atoms in use correlate with the residual by ±λ, and the others by less. As
// λ falls the code moves in a straight line, until another atom reaches ±λ and joins, or a value reaches 0 and leaves.
#include "nomp/dictionary/provable/l1_path.h"

#include <algorithm>
#include <cmath>

#include "nomp/coding/pursuit/least_squares.h"

namespace nomp::detail {
namespace {

/// Float inner products cannot tell a smaller λ from zero.
constexpr double kMatched = 1e-5;

class Path {
 public:
  Path(std::span<const float> correlations, const Matrix& gram, size_t most_atoms)
      : gram_(&gram),
        most_atoms_(most_atoms),
        with_residual_(correlations.begin(), correlations.end()),
        rates_(correlations.size()),
        code_(correlations.size()) {
    const auto first = std::ranges::max_element(with_residual_, {}, [](double value) { return std::abs(value); });
    level_ = std::abs(*first);
    active_.push_back(static_cast<size_t>(first - with_residual_.begin()));
  }

  std::vector<float> code() const { return {code_.begin(), code_.end()}; }

  /// Goes to the next bend. False at the end.
  bool advance() {
    if (level_ <= kMatched || !find_direction()) return false;
    const auto [step, atom] = next_bend();
    for (size_t i = 0; i < active_.size(); ++i) code_[active_[i]] += step * direction_.solution()[i];
    for (size_t i = 0; i < rates_.size(); ++i) with_residual_[i] -= step * rates_[i];
    level_ -= step;
    if (atom == code_.size()) return false;
    if (std::erase(active_, atom) > 0) {
      code_[atom] = 0;
    } else {
      active_.push_back(atom);
    }
    return active_.size() <= most_atoms_;
  }

 private:
  /// Solves for the direction in which all active correlations fall alike. False if the atoms are dependent.
  bool find_direction() {
    direction_.reset();
    for (size_t i = 0; i < active_.size(); ++i) {
      products_.clear();
      for (size_t j = 0; j < i; ++j) products_.push_back((*gram_)(active_[i], active_[j]));
      if (!direction_.add(products_, with_residual_[active_[i]] > 0 ? 1 : -1)) return false;
    }
    std::ranges::fill(rates_, 0.0);
    for (size_t i = 0; i < active_.size(); ++i) {
      const auto products = gram_->row(active_[i]);
      const double speed = direction_.solution()[i];
      for (size_t atom = 0; atom < rates_.size(); ++atom) rates_[atom] += speed * products[atom];
    }
    return true;
  }

  /// How far λ can fall, and the atom that then joins or leaves; past the last atom if λ reaches its end first.
  std::pair<double, size_t> next_bend() const {
    // An atom that correlates as the active ones do, or a copy of one, never catches up with them.
    constexpr double kSlowest = 1e-5;
    std::pair nearest(level_ - kMatched, code_.size());
    for (size_t atom = 0; atom < code_.size(); ++atom) {
      for (const double sign : {1.0, -1.0}) {
        const double closing = 1 - (sign * rates_[atom]);
        const double gap = std::max(0.0, level_ - (sign * with_residual_[atom]));
        if (closing > kSlowest && gap < nearest.first * closing && std::ranges::count(active_, atom) == 0)
          nearest = {gap / closing, atom};
      }
    }
    for (size_t i = 0; i < active_.size(); ++i) {
      const double value = code_[active_[i]];
      const double speed = direction_.solution()[i];
      if (value * speed < 0 && -value / speed < nearest.first) nearest = {-value / speed, active_[i]};
    }
    return nearest;
  }

  const Matrix* gram_;
  size_t most_atoms_;
  double level_;
  std::vector<double> with_residual_;
  /// How fast each of those falls with λ.
  std::vector<double> rates_;
  std::vector<double> code_;
  std::vector<size_t> active_;
  std::vector<float> products_;
  LeastSquares direction_;
};

}  // namespace

std::vector<float> follow_l1_path(std::span<const float> correlations, const Matrix& gram, size_t most_atoms) {
  Path path(correlations, gram, most_atoms);
  // Few atoms ever leave, so the cap only keeps rounding from making the path cycle.
  for (size_t bends = 0; bends < 8 * most_atoms && path.advance();) ++bends;
  return path.code();
}

}  // namespace nomp::detail

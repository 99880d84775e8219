// The soft threshold: z = max(0, Dᵀx − α), less max(0, −Dᵀx − α) if it is signed. The hard one keeps Dᵀx whole where
// its size is above α. The relative one is max(0, Dᵀx − α‖x‖).
#include "nomp/coding/threshold.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace nomp::detail {
namespace {

/// Applies a signal's rule to each of its correlations.
template <class RuleOf>
class Threshold final : public Encoder {
 public:
  explicit Threshold(RuleOf rule_of) : rule_of_(rule_of) {}

  void encode(Batch& batch, CodeSink& sink) const override {
    const Matrix& correlations = batch.correlations();
    std::vector<float> code(correlations.cols());
    for (size_t row = 0; row < correlations.rows(); ++row) {
      std::ranges::transform(correlations.row(row), code.begin(), rule_of_(batch.signals().row(row)));
      sink.put(row, code);
    }
  }

 private:
  RuleOf rule_of_;
};

template <class RuleOf>
std::unique_ptr<Encoder> applying_by_signal(RuleOf rule_of) {
  return std::make_unique<Threshold<RuleOf>>(rule_of);
}

template <class Rule>
std::unique_ptr<Encoder> applying(Rule rule) {
  return applying_by_signal([=](std::span<const float> /*signal*/) { return rule; });
}

/// Subtracts from a correlation its part that lies in [low, high].
auto shrinking(float low, float high) {
  return [=](float value) { return value - std::min(std::max(value, low), high); };
}

auto positive_part_above(double alpha) {
  return shrinking(std::numeric_limits<float>::lowest(), static_cast<float>(alpha));
}

}  // namespace

std::unique_ptr<Encoder> make_threshold(const Dictionary& /*dictionary*/, const EncodeOptions& options) {
  const auto alpha = static_cast<float>(options.penalty.value());
  return applying(shrinking(-alpha, alpha));
}

std::unique_ptr<Encoder> make_nonnegative_threshold(const Dictionary& /*dictionary*/, const EncodeOptions& options) {
  return applying(positive_part_above(options.penalty.value()));
}

std::unique_ptr<Encoder> make_relative_threshold(const Dictionary& /*dictionary*/, const EncodeOptions& options) {
  const double alpha = options.penalty.value();
  return applying_by_signal([=](std::span<const float> signal) { return positive_part_above(alpha * length(signal)); });
}

std::unique_ptr<Encoder> make_hard_threshold(const Dictionary& /*dictionary*/, const EncodeOptions& options) {
  const auto alpha = static_cast<float>(options.penalty.value());
  return applying([=](float value) { return std::abs(value) <= alpha ? 0 : value; });
}

}  // namespace nomp::detail

// The soft threshold: z = max(0, Dᵀx − α), less max(0, −Dᵀx − α) if it is signed.
#include "nomp/coding/threshold.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace nomp::detail {
namespace {

/// Subtracts from each correlation its part that lies in [low, high].
class Threshold final : public Encoder {
 public:
  Threshold(float low, float high) : low_(low), high_(high) {}

  void encode(Batch& batch, CodeSink& sink) const override {
    const Matrix& correlations = batch.correlations();
    const float low = low_;
    const float high = high_;
    std::vector<float> code(correlations.cols());
    for (size_t row = 0; row < correlations.rows(); ++row) {
      std::ranges::transform(correlations.row(row), code.begin(),
                             [=](float value) { return value - std::min(std::max(value, low), high); });
      sink.put(row, code);
    }
  }

 private:
  float low_;
  float high_;
};

}  // namespace

std::unique_ptr<Encoder> make_threshold(const Dictionary& /*dictionary*/, const EncodeOptions& options) {
  const auto alpha = static_cast<float>(options.penalty.value());
  return std::make_unique<Threshold>(-alpha, alpha);
}

std::unique_ptr<Encoder> make_nonnegative_threshold(const Dictionary& /*dictionary*/, const EncodeOptions& options) {
  return std::make_unique<Threshold>(std::numeric_limits<float>::lowest(), static_cast<float>(options.penalty.value()));
}

}  // namespace nomp::detail

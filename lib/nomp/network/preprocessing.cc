#include "nomp/network/preprocessing.h"

#include <algorithm>
#include <cmath>

namespace nomp::detail {
namespace {

/// Divides a centred patch by its contrast, and returns that.
double scale_centred(std::span<float> patch, double epsilon) {
  const double norm = length(patch);
  if (norm == 0) return 0;
  const double contrast = std::sqrt((norm * norm / (static_cast<double>(patch.size()) - 1)) + epsilon);
  const auto scale = static_cast<float>(1 / contrast);
  for (float& value : patch) value *= scale;
  return contrast;
}

}  // namespace

void Contrast::fields(Fields& visit) {
  visit("contrast_epsilon", epsilon, between(0, 1e9),
        "Added to a patch's variance when its contrast is normalised, so that noise in flat patches is not amplified. "
        "Pixels run from 0 to 255.");
  visit("channel_means", channel_means, between(0, 100),
        "Lets the codes see [a patch's brightness and colour](beyond.md#brightness-and-colour). Each channel is "
        "centred on its own mean, which is added back with this weight once the contrast is normalised.",
        "none");
}

double Contrast::normalize(std::span<float> patch, size_t channels) const {
  if (!channel_means) {
    const auto mean = static_cast<float>(sum(patch) / static_cast<double>(patch.size()));
    for (float& value : patch) value -= mean;
    return scale_centred(patch, epsilon);
  }
  thread_local std::vector<float> offsets;
  offsets.resize(channels);
  const size_t pixels = patch.size() / channels;
  for (size_t channel = 0; channel < channels; ++channel) {
    double total = 0;
    for (size_t i = channel; i < patch.size(); i += channels) total += patch[i];
    const auto mean = static_cast<float>(total / static_cast<double>(pixels));
    for (size_t i = channel; i < patch.size(); i += channels) patch[i] -= mean;
    offsets[channel] = static_cast<float>(*channel_means * (mean - kMiddle) / kSpread);
  }
  const double contrast = scale_centred(patch, epsilon);
  for (size_t channel = 0; channel < channels; ++channel) {
    for (size_t i = channel; i < patch.size(); i += channels) patch[i] += offsets[channel];
  }
  return contrast;
}

Preprocessor::Preprocessor(const Contrast& contrast, const std::optional<Whitening>& whitening) : contrast_(contrast) {
  if (!whitening) return;
  mean_ = whitening->mean;
  whitening_ = std::make_shared<const Dictionary>(Vectors(whitening->matrix));
}

void Preprocessor::apply(Matrix& patches, size_t channels) const {
  for (size_t i = 0; i < patches.rows(); ++i) contrast_.normalize(patches.row(i), channels);
  if (!whitening_) return;
  thread_local Matrix centred;
  centred.reshape(patches.rows(), patches.cols());
  for (size_t i = 0; i < patches.rows(); ++i) {
    std::ranges::transform(patches.row(i), mean_, centred.row(i).begin(), std::minus());
  }
  whitening_->correlate(centred, patches);
}

}  // namespace nomp::detail

#include "nomp/explain/pixels.h"

#include <algorithm>
#include <cmath>

#include "nomp/dictionary/dense_algebra.h"

namespace nomp::detail {
namespace {

/// Undoes the split of a signal's signs, if it was split, and returns the result.
std::span<float> join_signs(std::span<float> signal, const Wiring& wiring) {
  if (!wiring.split_input) return signal;
  const auto positive = signal.first(signal.size() / 2);
  std::ranges::transform(positive, signal.last(positive.size()), positive.begin(), std::minus());
  return positive;
}

/// Returns where patches start along a side. The last one ends with the side.
std::vector<size_t> patch_starts(size_t side, size_t patch) {
  std::vector<size_t> starts;
  for (size_t start = 0; start + patch < side; start += (patch + 1) / 2) starts.push_back(start);
  starts.push_back(side - patch);
  return starts;
}

struct CutPatch {
  size_t image;
  size_t y;
  size_t x;
  /// These two undo the normalisation of its contrast. The first has the pixel that becomes zero, by channel.
  std::vector<float> levels{};
  float contrast = 0;
};

/// Sets `pixels` to the patches' values.
std::vector<CutPatch> cut_patches(const Maps& images, size_t side, const Contrast& contrast, Matrix& pixels) {
  std::vector<CutPatch> patches;
  for (size_t image = 0; image < images.count(); ++image) {
    for (const size_t y : patch_starts(images.shape.height, side)) {
      for (const size_t x : patch_starts(images.shape.width, side)) patches.push_back({image, y, x});
    }
  }
  pixels.reshape(patches.size(), side * side * images.shape.channels);
  std::vector<float> normalised(pixels.cols());
  for (size_t i = 0; CutPatch & patch : patches) {
    const auto values = pixels.row(i++);
    images.cut(patch.image, patch.y, patch.x, side, values.data());
    std::ranges::copy(values, normalised.begin());
    patch.contrast = static_cast<float>(contrast.normalize(normalised, images.shape.channels));
    for (size_t channel = 0; channel < images.shape.channels; ++channel)
      patch.levels.push_back(values[channel] - (patch.contrast * normalised[channel]));
  }
  return patches;
}

/// Each pixel is the mean of the patches that cover it.
Maps paste_patches(std::span<const CutPatch> patches, const Matrix& normalised, size_t side, const Maps& like) {
  Maps sums(like.count(), like.shape);
  Maps counts = sums;
  const size_t run = side * like.shape.channels;
  for (size_t i = 0; i < patches.size(); ++i) {
    const auto& [image, y, x, levels, contrast] = patches[i];
    for (size_t line = 0; line < side; ++line) {
      for (size_t at = 0; at < run; ++at) {
        sums.at(image, y + line, x)[at] += levels[at % levels.size()] + (contrast * normalised(i, (line * run) + at));
        ++counts.at(image, y + line, x)[at];
      }
    }
  }
  std::ranges::transform(sums.values.values(), counts.values.values(), sums.values.values().begin(), std::divides());
  return sums;
}

}  // namespace

std::vector<size_t> shown_bands(size_t channels) {
  return channels < 3 ? std::vector<size_t>{0} : std::vector<size_t>{0, channels / 2, channels - 1};
}

std::vector<uint8_t> draw_atom(const Vectors& atoms, size_t atom, const Wiring& wiring, size_t channels) {
  Matrix stored = unpacked(atoms, atom, 1);
  const std::span<float> patch = join_signs(stored.values(), wiring);
  float largest = 1e-30F;
  for (const float value : patch) largest = std::max(largest, std::abs(value));
  const std::vector<size_t> bands = shown_bands(channels);
  std::vector<uint8_t> bytes;
  for (size_t pixel = 0; pixel < patch.size(); pixel += channels) {
    for (const size_t band : bands)
      bytes.push_back(static_cast<uint8_t>(std::lround(127.5F * (1 + (patch[pixel + band] / largest)))));
  }
  return bytes;
}

std::vector<Maps> rebuild_images(const TrainedStack& stack, const Maps& images, std::span<const size_t> sparsities) {
  const Wiring& wiring = stack.layers.front().wiring;
  const Dictionary dictionary(stack.layers.front().atoms);
  Matrix signals;
  const std::vector<CutPatch> patches = cut_patches(images, wiring.patch, stack.contrast, signals);
  Preprocessor(stack.contrast, stack.whitening).apply(signals, images.shape.channels);
  const size_t dimension = signals.cols();
  if (wiring.split_input) signals = split_signs(signals);

  const PursuitRule rule = wiring.split_code ? PursuitRule::kSigned : PursuitRule::kExact;
  const Matrix unwhitening = stack.whitening ? invert_whitening(stack.whitening->matrix) : Matrix();
  std::vector<Maps> rebuilt;
  for (const size_t sparsity : sparsities) {
    Matrix fitted(patches.size(), dimension);
    if (sparsity > 0) {
      const auto pursuit = make_pursuit(dictionary, {rule, std::min(sparsity, dictionary.size())});
      const SparseMatrix codes = encode_all(dictionary, *pursuit, signals);
      for (size_t row = 0; row < codes.rows(); ++row) {
        std::vector<float> signal(signals.cols());
        const SparseRow code = codes.row(row);
        for (size_t i = 0; i < code.size(); ++i) dictionary.atoms().add_row(code.indices[i], code.values[i], signal);
        std::ranges::copy(join_signs(signal, wiring), fitted.row(row).begin());
      }
    }
    if (stack.whitening) {
      fitted = row_products(fitted, unwhitening);
      for (size_t row = 0; row < fitted.rows(); ++row)
        std::ranges::transform(fitted.row(row), stack.whitening->mean, fitted.row(row).begin(), std::plus());
    }
    rebuilt.push_back(paste_patches(patches, fitted, wiring.patch, images));
  }
  return rebuilt;
}

}  // namespace nomp::detail

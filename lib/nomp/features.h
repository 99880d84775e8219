#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "nomp/encode.h"
#include "nomp/error.h"

namespace nomp {

/// Images of one shape in memory that the caller owns: one after another, each by row, then column, then channel.
struct Images {
  /// Bytes run from 0 to 255. Floats run from 0 to `white`, which they must state.
  std::variant<std::span<const uint8_t>, std::span<const float>> pixels;
  size_t height;
  size_t width;
  /// 1 for grey; 3 for red, green and blue.
  size_t channels;
  double white = 0;
};

/// A spec's [layer.N]. What is 0 or empty takes the same default.
struct LayerOptions {
  size_t features = 0;
  size_t patch = 0;
  size_t stride = 0;
  size_t samples = 0;
  EncodeOptions coding{};
  std::string dictionary{};
  /// Any other of its keys.
  Options more{};
};

/// A stack of layers, which learns from images without labels.
class ImageFeatures {
 public:
  /// Throws OptionError. Without labels to choose by, the pooling "best" is "max". For the `device`, see device.h.
  explicit ImageFeatures(const std::vector<LayerOptions>& layers = std::vector<LayerOptions>(1), uint64_t seed = 1,
                         const std::string& device = {});

  /// Learns the whitening and the dictionaries. The order of the images does not matter.
  ImageFeatures& fit(const Images& images);

  /// A row for each image, which has the shape of those fitted. Columns go by layer, grid, region and feature.
  SparseMatrix transform(const Images& images) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace nomp

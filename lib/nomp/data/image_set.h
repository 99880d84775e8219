#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace nomp::detail {

struct Shape {
  size_t height = 0;
  size_t width = 0;
  size_t channels = 0;

  size_t positions() const { return height * width; }
  size_t size() const { return positions() * channels; }
  bool operator==(const Shape&) const = default;
};

/// Images of one shape, in canonical order. Copies share the pixels. May be read from many threads.
class ImageSet {
 public:
  size_t size() const;
  Shape shape() const;
  /// Counted from 0. Empty for unlabelled images.
  const std::vector<uint32_t>& labels() const;
  /// Identifies the images, before any resizing, and their labels.
  const std::string& fingerprint() const;

  /// Pixels from 0 to 255, by row, then column, then channel.
  void read(size_t image, std::span<float> pixels) const;
};

}  // namespace nomp::detail

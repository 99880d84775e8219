#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nomp/base/files.h"
#include "nomp/base/hash.h"

namespace nomp::detail {

struct Shape {
  size_t height = 0;
  size_t width = 0;
  size_t channels = 0;

  size_t positions() const { return height * width; }
  size_t size() const { return positions() * channels; }
  bool operator==(const Shape&) const = default;
};

/// Images as their files hold them: in the files' order, each a plane of values for every channel.
struct StoredImages {
  Shape shape{};
  bool column_major = false;
  /// The values are floats from 0 to 255, and not bytes.
  bool has_floats = false;
  /// Views of `files` or of `memory`.
  std::vector<std::string_view> pixels{};
  /// One for each image, or none.
  std::vector<uint32_t> labels{};
  /// One for each image, and equal for those that no split may part, such as copies or one patient's; or none.
  std::vector<uint64_t> groups{};
  /// One for each image, from its pixels before they were resized; or none.
  std::vector<uint64_t> identities{};
  std::vector<MappedFile> files{};
  std::shared_ptr<const void> memory{};
  /// Goes into the fingerprint. For images whose shape no catalogue fixes, since their digests do not tell it.
  std::string fingerprint_prefix{};

  /// Row-major images that lie one after another.
  static StoredImages in_memory(std::vector<uint8_t> planes, Shape shape, std::vector<uint32_t> labels,
                                bool has_floats = false);
  size_t bytes_per_image() const { return shape.size() * (has_floats ? sizeof(float) : 1); }
  /// Adds the images that lie one after another in `bytes`.
  void add_all(std::string_view bytes);
};

/// Turns the planes of a square image from column-major to row-major, or back.
std::string transpose_planes(std::string_view planes, Shape shape);

/// Images of one shape, wherever they are.
struct ImageSource {
  size_t count;
  Shape shape;
  /// As ImageSet::read, and from as many threads.
  std::function<void(size_t, std::span<float>)> read;
};

/// Images of one shape, in canonical order. Copies share the pixels. May be read from many threads.
///
/// An image's digest is the SHA-256 of its bytes by channel, row and column. The canonical order is ascending digest,
/// then label, so every copy of a data set gives the same results however its files are ordered.
class ImageSet {
 public:
  ImageSet() = default;
  explicit ImageSet(StoredImages stored);
  /// From bytes by image, channel, row and column, in any order of images.
  ImageSet(std::vector<uint8_t> planes, Shape shape, std::vector<uint32_t> labels = {});

  size_t size() const { return order_.size(); }
  Shape shape() const { return shape_; }
  /// Counted from 0. Empty for unlabelled images.
  const std::vector<uint32_t>& labels() const { return labels_; }
  /// For each image, the first of its group. Empty if each is alone.
  const std::vector<size_t>& groups() const { return groups_; }
  /// Identifies the images, before any resizing, their labels, and their groups.
  const std::string& fingerprint() const { return fingerprint_; }
  /// Where an image stands in the files.
  size_t stored_index(size_t image) const { return order_[image]; }

  /// The images in the order that folds and samples are drawn in, which is the same whatever size they were read at.
  std::vector<size_t> drawing_order() const;
  /// Like the fingerprint, but the same whatever size the images were read at.
  std::string fingerprint_at_any_size() const;

  /// Pixels from 0 to 255, by row, then column, then channel.
  void read(size_t image, std::span<float> pixels) const;

  operator ImageSource() const {
    return {size(), shape_, [this](size_t image, std::span<float> pixels) { read(image, pixels); }};
  }

  /// The images at these ascending indices.
  ImageSet subset(const std::vector<size_t>& images) const;
  /// The same images, which read() resizes to side × side by averaging areas.
  ImageSet resized(size_t side) const;
  /// These images and `others` of the same kind, without labels.
  ImageSet joined_with(const ImageSet& others) const;

 private:
  struct Source;

  void adopt(std::vector<size_t> order);

  std::shared_ptr<const Source> source_;
  std::vector<size_t> order_;
  std::vector<uint32_t> labels_;
  std::vector<size_t> groups_;
  Shape shape_;
  std::string fingerprint_ = sha256_hex("");
};

}  // namespace nomp::detail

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

enum class Enlarging : uint8_t { kArea, kCubic };

/// Images as their files hold them: in the files' order, each a plane of values for every channel.
struct StoredImages {
  Shape shape{};
  bool column_major = false;
  /// The values are floats from 0 to 255, and not bytes.
  bool has_floats = false;
  /// Each image is a view into `files` or into `memory`.
  std::vector<std::string_view> pixels{};
  /// This is empty, or has a label for each image.
  std::vector<uint32_t> labels{};
  /// This is empty, or has a number for each image. Images with equal numbers, such as copies, stay in one split.
  std::vector<uint64_t> groups{};
  /// This is empty, or has a hash for each image of its pixels before they were resized.
  std::vector<uint64_t> identities{};
  std::vector<MappedFile> files{};
  std::shared_ptr<const void> memory{};
  /// This goes into the fingerprint. It gives the shape where no catalogue fixes it, since digests do not tell it.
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
  /// This works like ImageSet::read, and is also called from many threads.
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
  /// Takes bytes by image, channel, row and column. The images may be in any order.
  ImageSet(std::vector<uint8_t> planes, Shape shape, std::vector<uint32_t> labels = {});

  size_t size() const { return order_.size(); }
  Shape shape() const { return shape_; }
  /// Labels count from 0. Unlabelled images have none.
  const std::vector<uint32_t>& labels() const { return labels_; }
  /// Returns the first image of each image's group, or nothing if each image stands alone.
  const std::vector<size_t>& groups() const { return groups_; }
  /// Identifies the images, before any resizing, their labels, and their groups.
  const std::string& fingerprint() const { return fingerprint_; }
  /// Returns an image's index in the order of the files.
  size_t stored_index(size_t image) const { return order_[image]; }

  /// Returns the order that folds and samples are drawn in. It is the same whatever size the images were read at.
  std::vector<size_t> drawing_order() const;
  /// Like the fingerprint, but the same whatever size the images were read at.
  std::string fingerprint_at_any_size() const;

  /// Reads an image's pixels, from 0 to 255, by row, then column, then channel.
  void read(size_t image, std::span<float> pixels) const;

  operator ImageSource() const {
    return {size(), shape_, [this](size_t image, std::span<float> pixels) { read(image, pixels); }};
  }

  /// Returns the images at these indices, which must ascend.
  ImageSet subset(const std::vector<size_t>& images) const;
  /// Returns the same images, which read() then resizes to side × side.
  ImageSet resized(size_t side, Enlarging enlarging = Enlarging::kArea) const;
  /// Returns these images and the `others`, which must be stored alike, without labels.
  ImageSet joined_with(const ImageSet& others) const;

 private:
  struct Source;

  void adopt(std::vector<size_t> order);

  std::shared_ptr<const Source> source_;
  std::vector<size_t> order_;
  std::vector<uint32_t> labels_;
  std::vector<size_t> groups_;
  Shape shape_;
  Enlarging enlarging_ = Enlarging::kArea;
  std::string fingerprint_ = sha256_hex("");
};

}  // namespace nomp::detail

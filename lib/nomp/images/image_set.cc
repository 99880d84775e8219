#include "nomp/images/image_set.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <tuple>

#include "nomp/base/bytes.h"
#include "nomp/base/check.h"
#include "nomp/base/lists.h"
#include "nomp/base/parallel.h"
#include "nomp/images/resize.h"

namespace nomp::detail {
namespace {

constexpr size_t kImagesPerTask = 256;
/// Mapped pages count as resident once touched, and STL-10 has 2.8 GB of them.
constexpr size_t kImagesBetweenReleases = 2048;

void release_pages(const StoredImages& stored) {
  for (const MappedFile& file : stored.files) file.release_pages();
}

template <class Value>
void interleave_as(const StoredImages& stored, size_t image, std::span<float> pixels) {
  const Shape shape = stored.shape;
  const size_t row_step = stored.column_major ? 1 : shape.width;
  const size_t column_step = stored.column_major ? shape.height : 1;
  for (size_t channel = 0; channel < shape.channels; ++channel) {
    const std::string_view plane = stored.pixels[image].substr(channel * shape.positions() * sizeof(Value));
    float* out = pixels.data() + channel;
    for (size_t row = 0; row < shape.height; ++row) {
      for (size_t column = 0; column < shape.width; ++column) {
        out[((row * shape.width) + column) * shape.channels] =
            value_at<Value>(plane, (row * row_step) + (column * column_step));
      }
    }
  }
}

void interleave(const StoredImages& stored, size_t image, std::span<float> pixels) {
  stored.has_floats ? interleave_as<float>(stored, image, pixels) : interleave_as<uint8_t>(stored, image, pixels);
}

}  // namespace

StoredImages StoredImages::in_memory(std::vector<uint8_t> planes, Shape shape, std::vector<uint32_t> labels,
                                     bool has_floats) {
  const auto memory = std::make_shared<const std::vector<uint8_t>>(std::move(planes));
  StoredImages stored{.shape = shape, .has_floats = has_floats, .labels = std::move(labels), .memory = memory};
  stored.add_all(bytes_of(*memory));
  return stored;
}

void StoredImages::add_all(std::string_view bytes) {
  const size_t size = bytes_per_image();
  invariant(size > 0 && bytes.size() % size == 0);
  for (size_t at = 0; at < bytes.size(); at += size) pixels.push_back(bytes.substr(at, size));
}

std::string transpose_planes(std::string_view planes, Shape shape) {
  invariant(shape.height == shape.width && planes.size() == shape.size());
  const size_t side = shape.width;
  std::string turned(planes.size(), '\0');
  for (size_t plane = 0; plane < planes.size(); plane += shape.positions()) {
    const char* from = planes.data() + plane;
    char* to = turned.data() + plane;
    for (size_t row = 0; row < side; ++row) {
      for (size_t column = 0; column < side; ++column) to[(row * side) + column] = from[(column * side) + row];
    }
  }
  return turned;
}

struct ImageSet::Source {
  explicit Source(StoredImages images) : stored(std::move(images)), digests(stored.pixels.size()) {
    invariant(stored.labels.empty() || stored.labels.size() == stored.pixels.size());
    parallel_for(digests.size(), kImagesPerTask, [this](size_t i) {
      digests[i] =
          stored.column_major ? sha256(transpose_planes(stored.pixels[i], stored.shape)) : sha256(stored.pixels[i]);
      count_read();
    });
    release_pages(stored);
  }

  void count_read() const {
    if (++reads % kImagesBetweenReleases == 0) release_pages(stored);
  }

  StoredImages stored;
  std::vector<Digest> digests;
  mutable std::atomic<size_t> reads = 0;
};

ImageSet::ImageSet(StoredImages stored)
    : source_(std::make_shared<const Source>(std::move(stored))), shape_(source_->stored.shape) {
  const auto key = [this](size_t image) {
    const std::vector<uint32_t>& labels = source_->stored.labels;
    return std::tuple<const Digest&, uint32_t, size_t>(source_->digests[image], labels.empty() ? 0 : labels[image],
                                                       image);
  };
  std::vector<size_t> order = first_numbers(source_->digests.size());
  std::ranges::sort(order, [&](size_t left, size_t right) { return key(left) < key(right); });
  adopt(std::move(order));
}

ImageSet::ImageSet(std::vector<uint8_t> planes, Shape shape, std::vector<uint32_t> labels)
    : ImageSet(StoredImages::in_memory(std::move(planes), shape, std::move(labels))) {}

void ImageSet::adopt(std::vector<size_t> order) {
  order_ = std::move(order);
  labels_.clear();
  std::string identity = source_->stored.fingerprint_prefix;
  for (const size_t image : order_) {
    identity += bytes_of(source_->digests[image]);
    if (source_->stored.labels.empty()) continue;
    labels_.push_back(source_->stored.labels[image]);
    identity += bytes_of(std::span(&labels_.back(), 1));
  }
  groups_.clear();
  if (const std::vector<uint64_t>& groups = source_->stored.groups; !groups.empty()) {
    std::map<uint64_t, size_t> first;
    for (const size_t image : order_) groups_.push_back(first.emplace(groups[image], groups_.size()).first->second);
    if (first.size() == order_.size()) groups_.clear();
  }
  fingerprint_ = sha256_hex(identity.append(bytes_of(groups_)));
}

std::vector<size_t> ImageSet::drawing_order() const {
  std::vector<size_t> images = first_numbers(size());
  if (size() == 0 || source_->stored.identities.empty()) return images;
  // Equal pictures stay in the order of their labels.
  std::ranges::stable_sort(images, {}, [this](size_t image) { return source_->stored.identities[order_[image]]; });
  return images;
}

std::string ImageSet::fingerprint_at_any_size() const {
  if (size() == 0 || source_->stored.identities.empty()) return fingerprint_;
  const StoredImages& stored = source_->stored;
  ByteWriter writer;
  for (const size_t image : drawing_order()) {
    writer.put(stored.identities[order_[image]]);
    if (!labels_.empty()) writer.put(labels_[image]);
    if (!groups_.empty()) writer.put(stored.groups[order_[image]]);
  }
  return sha256_hex(writer.take());
}

void ImageSet::read(size_t image, std::span<float> pixels) const {
  invariant(image < size() && pixels.size() == shape_.size());
  const StoredImages& stored = source_->stored;
  if (shape_ == stored.shape) {
    interleave(stored, order_[image], pixels);
  } else {
    std::vector<float> original(stored.shape.size());
    interleave(stored, order_[image], original);
    resize(original, stored.shape, pixels, shape_, enlarging_);
  }
  source_->count_read();
}

ImageSet ImageSet::subset(const std::vector<size_t>& images) const {
  invariant(std::ranges::is_sorted(images) && (images.empty() || images.back() < size()));
  ImageSet part = *this;
  part.adopt(transformed(images, [this](size_t image) { return order_[image]; }));
  return part;
}

ImageSet ImageSet::resized(size_t side, Enlarging enlarging) const {
  invariant(side > 0);
  ImageSet view = *this;
  view.shape_.height = view.shape_.width = side;
  view.enlarging_ = enlarging;
  return view;
}

ImageSet ImageSet::joined_with(const ImageSet& others) const {
  const StoredImages& own = source_->stored;
  invariant(own.bytes_per_image() == others.source_->stored.bytes_per_image() && shape_ == own.shape);
  StoredImages both{.shape = own.shape,
                    .column_major = own.column_major,
                    .has_floats = own.has_floats,
                    .memory = std::make_shared<const std::array<ImageSet, 2>>(std::array{*this, others}),
                    .fingerprint_prefix = own.fingerprint_prefix};
  for (const ImageSet* part : {this, &others}) {
    for (const size_t image : part->order_) both.pixels.push_back(part->source_->stored.pixels[image]);
  }
  return ImageSet(std::move(both));
}

}  // namespace nomp::detail

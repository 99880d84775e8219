// A shard holds one layer's pooled features for a run of images. Each image has a bitmap of its nonzero features, and
// then their maxima and their means. The bitmap costs one bit for each feature, whether they are sparse or dense.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nomp/network/stack.h"

namespace nomp::detail {

std::string pack_image(std::span<const float> maxima, std::span<const float> means);
std::string pack_shard(size_t features, std::vector<std::string> images);

/// With a shift, an image's features are the mean of its own and those of the image moved towards two opposite corners.
inline size_t count_shifts(size_t shift) { return shift == 0 ? 1 : 3; }

/// Makes one pass over images [first, first + count), and returns a shard's payload for each tap. `done` is called with
/// the size of each group of images that is finished.
std::vector<std::string> extract_shards(const Stack& stack, std::span<const Tap> taps, const ImageSource& images,
                                        size_t first, size_t count, bool mirrored, size_t shift,
                                        const std::function<void(size_t)>& done);

class FeatureShard {
 public:
  /// The payload must outlive this.
  explicit FeatureShard(std::string_view payload);

  size_t images() const { return images_.size(); }
  size_t features() const { return features_; }

  /// Appends an image's nonzeros to the last, unfinished row of `row`, with `offset` added to their indices.
  void read(size_t image, Pooling pooling, size_t offset, SparseMatrix& row) const;

 private:
  size_t features_;
  std::vector<std::string_view> images_;
};

}  // namespace nomp::detail

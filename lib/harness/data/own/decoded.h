#pragma once

#include "harness/data/own/own_images.h"

namespace nomp::detail {

/// The pictures of a list, in its order, framed to one shape.
struct Decoded {
  Decoded(const PictureList& list, Shape to, const OwnRequest& request, bool with_thumbnails)
      : shape(to),
        framing(request.framing),
        enlarging(request.enlarging),
        planes(list.size() * to.size()),
        identities(list.size()),
        thumbnails(with_thumbnails ? list.size() : 0) {}

  size_t value_size() const { return has_8_bits ? 1 : sizeof(float); }
  size_t plane_size() const { return shape.positions() * value_size(); }
  uint8_t* image(size_t index) { return &planes[index * shape.channels * plane_size()]; }

  void put(size_t index, StoredPicture picture, Scale scale);
  /// Calls PictureList::survey, and stores the pictures that are bytes. Large sets of sound files are cached.
  PictureLevels survey(const PictureList& list, const PictureCache& cache, std::vector<std::string>& broken,
                       Progress& progress);

  Shape shape;
  Framing framing;
  Enlarging enlarging;
  bool has_8_bits = true;
  std::vector<uint8_t> planes;
  std::vector<uint64_t> identities;
  /// Copies are found by these thumbnails. There are none if copies are not looked for.
  std::vector<std::vector<float>> thumbnails;
  /// Once the broken ones are dropped: each one's place in the list, and its label.
  std::vector<size_t> places{};
  std::vector<uint32_t> labels{};
};

}  // namespace nomp::detail

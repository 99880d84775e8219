// A user's folder of pictures or arrays, decoded into memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/data/own/own_layout.h"
#include "harness/data/pictures/raster.h"
#include "harness/io/progress.h"

namespace nomp::detail {

/// Without a size, pictures that all have one shape within the first side keep it, and others get the second.
inline constexpr size_t kLargestKeptSide = 96;
inline constexpr size_t kDefaultSide = 64;

/// All that decides which pixels are read.
struct OwnRequest {
  OwnLocation location{};
  /// 0: the default.
  size_t size = 0;
  Framing framing = kDefaultFraming;
  bool skip_broken = false;
  /// At most so many unlabelled pictures are decoded.
  size_t unlabeled = SIZE_MAX;
  /// None: it is settled on the training pictures.
  std::optional<Scale> range{};

  auto operator<=>(const OwnRequest&) const = default;
};

struct IdentifiedImages {
  ImageSet images{};
  /// Of each image's pixels before it was framed, so that duplicates and splits are the same at every size.
  std::vector<uint64_t> identities{};
  /// Of training images: the same for all copies of one picture, even those that were saved again.
  std::vector<uint64_t> originals{};
  /// By stored index.
  std::vector<std::string> names{};
};

struct OwnImages {
  std::vector<std::string> class_names{};
  IdentifiedImages train{};
  /// Empty if the test images are to be drawn from `train`.
  IdentifiedImages test{};
  IdentifiedImages unlabeled{};
  bool is_sample = false;
  PixelRange range{};
  std::vector<fs::path> searched_folders{};
};

/// Where decoded pictures outlive a run, by a hash. Either function may be missing.
struct PictureCache {
  std::function<std::optional<std::string>(const std::string& hash)> find{};
  std::function<void(const std::string& hash, std::string_view bytes)> keep{};
};

/// The images have one channel if all are grey, and else three. A `memory_limit` of 0 is the machine's memory.
OwnImages read_own_images(const OwnRequest& request, uint64_t memory_limit, Progress& progress,
                          const PictureCache& cache = {});

/// The same for training pictures alone, without their labels.
OwnImages read_training_images(const PictureList& list, const OwnRequest& request, Progress& progress);

}  // namespace nomp::detail

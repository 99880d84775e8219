// A user's folder of pictures or arrays, decoded into memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/data/dataset.h"
#include "harness/data/own/picture_table.h"
#include "harness/data/pictures/picture_list.h"
#include "harness/data/pictures/raster.h"
#include "harness/io/progress.h"

namespace nomp::detail {

/// If no size is given, pictures that all have one shape of at most kLargestKeptSide keep it. Others are resized to
/// kDefaultSide, or to the median of their longer sides if that is less.
inline constexpr size_t kLargestKeptSide = 96;
inline constexpr size_t kDefaultSide = 64;

/// All that decides which pixels are read.
struct OwnRequest {
  OwnLocation location{};
  /// 0 means the default size.
  size_t size = 0;
  Framing framing = kDefaultFraming;
  Enlarging enlarging = Enlarging::kArea;
  /// At most so many unlabelled pictures are decoded.
  size_t unlabeled = SIZE_MAX;
  /// If no range is given, it is found from the training pictures.
  std::optional<Scale> range{};

  auto operator<=>(const OwnRequest&) const = default;
};

struct IdentifiedImages {
  ImageSet images{};
  /// The folder, table or array that they came from.
  std::string source{};
  /// These three go by stored index. The first is equal for all copies of one picture, even those that were saved
  /// again, and the second for all pictures that must stay together. Both are the same at every size.
  std::vector<uint64_t> originals{};
  std::vector<uint64_t> groups{};
  std::vector<PictureName> names{};
};

struct OwnImages {
  std::vector<std::string> class_names{};
  /// Without test images, those are to be drawn from the training images.
  BySplit<IdentifiedImages> splits{};
  bool is_sample = false;
  PixelRange range{};
  /// What the names of the pictures are relative to.
  fs::path folder{};
  /// As in PictureTable.
  std::string grouped_by{};
  std::vector<fs::path> searched_folders{};
  std::vector<std::string> notes{};
};

/// Where decoded pictures outlive a run, by a hash. Either function may be missing.
struct PictureCache {
  std::function<std::optional<std::string>(const std::string& hash)> find{};
  std::function<void(const std::string& hash, std::string_view bytes)> keep{};
};

/// The images have one channel if all are grey, and else as many as they have bands. A `memory_limit` of 0 is the
/// machine's memory.
OwnImages read_own_images(const OwnRequest& request, uint64_t memory_limit, Progress& progress,
                          const PictureCache& cache = {});

/// The same for training pictures alone, without their labels.
std::pair<ImageSet, PixelRange> read_training_images(PictureList list, const OwnRequest& request, Progress& progress);

}  // namespace nomp::detail

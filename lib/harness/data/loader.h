#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "harness/data/data_options.h"
#include "harness/data/own/own_images.h"

namespace nomp::detail {

/// `split` is "train", "validation", "test" or "unlabeled".
const ImageSet& split_of(const Dataset& dataset, std::string_view split);

/// Names an image of any split but "unlabeled".
PictureName name_of_image(const Dataset& dataset, const std::string& split, size_t image);

/// Returns a short hash that changes with any image, label or name of a class.
std::string fingerprint_of(const Dataset& dataset);

/// The data sets under one folder, and users' own, each read once.
class DataLoader {
 public:
  /// It describes a user's folder to `progress`. A `memory_limit` of 0 means the machine's memory.
  explicit DataLoader(fs::path root, Progress* progress = nullptr, uint64_t memory_limit = 0, PictureCache cache = {})
      : root_(std::move(root)), progress_(progress), memory_limit_(memory_limit), cache_(std::move(cache)) {}

  const fs::path& root() const { return root_; }
  const Dataset& get(const DataOptions& data);

 private:
  Dataset load_own(const DataOptions& data);

  fs::path root_;
  Progress* progress_;
  uint64_t memory_limit_;
  PictureCache cache_;
  std::mutex mutex_;
  std::map<std::string, Dataset> loaded_;
  /// Cells that differ only in their split share these.
  std::map<OwnRequest, OwnImages> decoded_;
  /// These notes on each folder were shown already, and are not repeated for another cell.
  std::set<std::pair<std::string, std::string>> said_;
};

}  // namespace nomp::detail

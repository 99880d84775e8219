#pragma once

#include <map>
#include <mutex>
#include <string>

#include "nomp/base/settings.h"
#include "nomp/data/dataset.h"

namespace nomp::detail {

/// The `data` table of a cell, without its prefix.
DataRequest to_request(const Settings& data);

/// "train", "test" or "unlabeled".
const ImageSet& split_of(const Dataset& dataset, std::string_view split);

/// Data sets under one folder, each read once.
class DataShelf {
 public:
  explicit DataShelf(fs::path root) : root_(std::move(root)) {}

  const fs::path& root() const { return root_; }
  const Dataset& get(const Settings& data);

 private:
  fs::path root_;
  std::mutex mutex_;
  std::map<std::string, Dataset> loaded_;
};

}  // namespace nomp::detail

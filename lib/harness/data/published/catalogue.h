#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/data/dataset.h"
#include "nomp/base/files.h"

namespace nomp::detail {

struct Download {
  std::string url;
  uint64_t bytes = 0;
  std::string sha256;

  std::string file_name() const { return url.substr(url.rfind('/') + 1); }
};

/// By the name of the part: train, test, and unlabeled and folds where a set has them.
using Fingerprints = std::map<std::string, std::string>;

/// What is published about a data set.
struct CatalogueEntry {
  std::string name;
  std::string title;
  std::string folder;
  /// Where a system package puts it, if one does.
  std::string system_folder;
  /// The name of a Layout.
  std::string layout;
  DataOutline outline;
  std::vector<std::string> classes;
  /// These are CIFAR-100's superclasses, and that of each class. They serve only to write its official layout.
  std::vector<std::string> coarse_classes;
  std::vector<uint32_t> coarse_labels;
  /// Empty if none is known.
  Fingerprints fingerprints;
  /// The published sums of its unpacked files, by their names.
  std::map<std::string, std::string> md5;
  std::vector<Download> downloads;
};

/// Reads the catalogue in `file`, or the one that was compiled in if no file is given.
std::vector<CatalogueEntry> read_catalogue(const fs::path& file = {});
CatalogueEntry find_in_catalogue(std::string_view name, const fs::path& file = {});

}  // namespace nomp::detail

// The official file layouts of the data sets.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/data/published/catalogue.h"
#include "nomp/images/image_set.h"

namespace nomp::detail {

/// A data set in the order of its files.
struct StoredDataset {
  std::vector<std::string> class_names{};
  StoredImages train{};
  StoredImages test{};
  StoredImages unlabeled{};
  std::vector<std::vector<size_t>> folds{};
};

struct ImageCounts {
  size_t train = 0;
  size_t test = 0;
  size_t unlabeled = 0;

  bool operator==(const ImageCounts&) const = default;
};

struct Layout {
  std::string_view name;
  std::vector<std::string> required_files;
  std::vector<std::string> optional_files;
  /// A file may have ".gz" after its name.
  bool may_be_gzipped;

  StoredDataset (*read)(const CatalogueEntry& entry, const fs::path& folder);
  /// Counts the images from the files' sizes and headers alone.
  ImageCounts (*count)(const CatalogueEntry& entry, const fs::path& folder);
  /// Takes row-major images.
  void (*write)(const CatalogueEntry& entry, const StoredDataset& data, const fs::path& folder);

  /// The required files that `folder` lacks.
  std::vector<std::string> missing_from(const fs::path& folder) const;
  bool has_file(std::string_view file_name) const;
};

Layout cifar10_layout();
Layout cifar100_layout();
Layout stl10_layout();
Layout idx_layout();
Layout layout_of(const CatalogueEntry& entry);

/// The lines that are not blank, without a byte-order mark or space at their ends.
std::vector<std::string> read_lines(const fs::path& path);
void write_lines(const fs::path& path, const std::vector<std::string>& lines);
/// Returns the catalogue's names if there is no such file.
std::vector<std::string> read_class_names(const CatalogueEntry& entry, const fs::path& path);
/// The label, counted from 0, of a byte in a file that counts from `first`.
uint32_t to_label(char byte, uint32_t first, const CatalogueEntry& entry, const fs::path& path, size_t image);

}  // namespace nomp::detail

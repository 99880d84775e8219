// An IDX file of bytes is 0, 0, 8, the number of dimensions, each one's size as four big-endian bytes, and then the
// values in row-major order.
#include <zlib.h>

#include <algorithm>
#include <array>

#include "harness/data/published/layout.h"
#include "harness/data/wrong_file.h"
#include "nomp/base/bytes.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

constexpr const char* kTrainImages = "train-images-idx3-ubyte";
constexpr const char* kTrainLabels = "train-labels-idx1-ubyte";
constexpr const char* kTestImages = "t10k-images-idx3-ubyte";
constexpr const char* kTestLabels = "t10k-labels-idx1-ubyte";
constexpr uint32_t kMagicOfBytes = 0x0800;
constexpr size_t kMostBytes = size_t{4} << 30;
/// Memory grows by this much at a time, so that it follows what a gzipped file holds and not what it claims.
constexpr size_t kBytesPerStep = size_t{64} << 20;

/// A file of items of a known shape. zlib passes a file that is not gzipped straight through.
class IdxFile {
 public:
  IdxFile(const fs::path& plain, const std::vector<size_t>& item_shape)
      : path_(plain.string() + (fs::exists(plain) ? "" : ".gz")) {
    const MappedFile raw(path_);
    refuse_if_foreign(raw.bytes(), path_);
    file_.reset(gzopen(path_.c_str(), "rbe"));
    if (!file_) refuse("cannot read {}: {}", path_, system_error());
    if (read_word() != kMagicOfBytes + item_shape.size() + 1) {
      refuse("{} is not an IDX file of {}", path_, item_shape.empty() ? "labels" : "8-bit images");
    }
    bytes_ = items_ = read_word();
    for (const size_t expected : item_shape) {
      const size_t side = read_word();
      if (side != expected) refuse("{} has images with a side of {} pixels instead of {}", path_, side, expected);
      if (__builtin_mul_overflow(bytes_, side, &bytes_)) bytes_ = SIZE_MAX;
    }
    if (bytes_ > raw.bytes().size() * (gzdirect(file_.get()) != 0 ? 1 : kBestDeflation)) {
      refuse("{} is cut off or damaged: its header claims {} bytes, and the file has {}", path_, bytes_,
             raw.bytes().size());
    }
    if (bytes_ > kMostBytes) {
      refuse("{} claims {} bytes, but an IDX file may hold at most {}", path_, bytes_, format_size(kMostBytes));
    }
  }

  const std::string& path() const { return path_; }
  size_t items() const { return items_; }

  std::vector<uint8_t> read_values() {
    std::vector<uint8_t> values;
    while (values.size() < bytes_) {
      const size_t step = std::min(kBytesPerStep, bytes_ - values.size());
      values.resize(values.size() + step);
      read_exactly(std::span(values).last(step));
    }
    // Reading past the end is also what makes zlib check the CRC.
    if (gzgetc(file_.get()) != -1) refuse("{} is damaged: it holds more than its header says", path_);
    check_stream();
    return values;
  }

 private:
  void check_stream() {
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_BUF_ERROR) refuse_as_cut_off();
    if (status != Z_OK) refuse("{} is damaged: it cannot be decompressed. Download it again", path_);
  }

  [[noreturn]] void refuse_as_cut_off() const { refuse("{} is cut off. Download it again", path_); }

  void read_exactly(std::span<uint8_t> bytes) {
    if (gzfread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return;
    check_stream();
    refuse_as_cut_off();
  }

  uint32_t read_word() {
    std::array<uint8_t, 4> bytes{};
    read_exactly(bytes);
    std::ranges::reverse(bytes);
    return value_at<uint32_t>(bytes_of(bytes));
  }

  std::string path_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_{nullptr, gzclose};
  size_t items_ = 0;
  size_t bytes_ = 0;
};

IdxFile open_images(const CatalogueEntry& entry, const fs::path& path) {
  return {path, {entry.outline.shape.height, entry.outline.shape.width}};
}

StoredImages read_idx_split(const CatalogueEntry& entry, const fs::path& images_path, const fs::path& labels_path) {
  IdxFile images = open_images(entry, images_path);
  IdxFile label_file(labels_path, {});
  if (images.items() != label_file.items()) {
    refuse("{} has {} images, but {} has {} labels", images.path(), images.items(), label_file.path(),
           label_file.items());
  }
  const fs::path named = label_file.path();
  std::vector<uint32_t> labels;
  for (const uint8_t byte : label_file.read_values()) {
    labels.push_back(to_label(static_cast<char>(byte), 0, entry, named, labels.size()));
  }
  const Shape grey{entry.outline.shape.height, entry.outline.shape.width, 1};
  return StoredImages::in_memory(images.read_values(), grey, std::move(labels));
}

StoredDataset read_idx(const CatalogueEntry& entry, const fs::path& folder) {
  return {.class_names = entry.classes,
          .train = read_idx_split(entry, folder / kTrainImages, folder / kTrainLabels),
          .test = read_idx_split(entry, folder / kTestImages, folder / kTestLabels)};
}

ImageCounts count_idx(const CatalogueEntry& entry, const fs::path& folder) {
  return {.train = open_images(entry, folder / kTrainImages).items(),
          .test = open_images(entry, folder / kTestImages).items()};
}

std::string header(std::vector<size_t> shape) {
  shape.insert(shape.begin(), kMagicOfBytes + shape.size());
  std::string bytes;
  for (const size_t word : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

void write_idx_split(const StoredImages& images, const fs::path& images_path, const fs::path& labels_path) {
  std::string pixels = header({images.pixels.size(), images.shape.height, images.shape.width});
  for (const std::string_view image : images.pixels) pixels += image;
  write_file(images_path, pixels);
  std::string labels = header({images.labels.size()});
  for (const uint32_t label : images.labels) labels += static_cast<char>(label);
  write_file(labels_path, labels);
}

void write_idx(const CatalogueEntry& /*entry*/, const StoredDataset& data, const fs::path& folder) {
  write_idx_split(data.train, folder / kTrainImages, folder / kTrainLabels);
  write_idx_split(data.test, folder / kTestImages, folder / kTestLabels);
}

}  // namespace

Layout idx_layout() {
  return {"idx", {kTrainImages, kTrainLabels, kTestImages, kTestLabels}, {}, true, read_idx, count_idx, write_idx};
}

}  // namespace nomp::detail

#include "harness/data/pictures/picture_array.h"

#include <algorithm>
#include <cmath>

#include "harness/io/readable_name.h"
#include "nomp/base/bytes.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

std::string describe(const std::vector<size_t>& shape) {
  std::vector<std::string> sizes(shape.size());
  std::ranges::transform(shape, sizes.begin(), [](size_t size) { return std::to_string(size); });
  return fmt::format("({})", join(sizes));
}

bool is_channel_count(size_t size) { return size == 1 || size == kRgb || size == 4; }

Shape shape_of_images(const std::vector<size_t>& sizes, const std::string& name) {
  const auto refuse_shape = [&](std::string_view hint) {
    refuse("{} has the shape {}, but images are N × H × W, or N × H × W × C with 1, 3 or 4 channels{}", name,
           describe(sizes), hint);
  };
  if (sizes.size() == 2) refuse_shape(": use reshape(-1, H, W) for flat rows, or array[None] for a single image");
  if (sizes.size() != 3 && sizes.size() != 4) refuse_shape("");
  if (sizes.size() == 3 && sizes[2] == kRgb) refuse_shape(": use array[None] for a single colour image");
  const Shape shape{sizes[1], sizes[2], sizes.size() == 4 ? sizes[3] : 1};
  if (!is_channel_count(shape.channels)) {
    refuse_shape(is_channel_count(sizes[1]) ? ": put the channels last with transpose(0, 2, 3, 1)" : "");
  }
  if (shape.size() == 0) refuse("{} has the shape {}: its images have no pixels", name, describe(sizes));
  require_few_pixels(name, shape);
  return shape;
}

std::string text_label(const NpyReader& labels, size_t row, const std::string& name) {
  const std::string bytes = labels.bytes_of_value(row);
  std::string text = labels.type().starts_with('S') ? bytes : "";
  for (size_t i = 0; labels.type().starts_with('U') && i < bytes.size() / sizeof(char32_t); ++i) {
    const std::string letter = to_utf8(value_at<char32_t>(bytes, i));
    if (letter.empty()) refuse("{} is damaged: label {} is not Unicode text", name, row);
    text += letter;
  }
  // NumPy pads with zeros.
  text.erase(text.find_last_not_of('\0') + 1);
  if (trim(text).empty()) refuse("{}: label {} is empty. Images without labels belong in unlabeled.npy", name, row);
  return readable_name(trim(text));
}

/// Not by way of floats, which would merge large numbers.
std::string integer_label(const NpyReader& labels, size_t row) {
  std::string bytes = labels.bytes_of_value(row);
  const bool negative = labels.type().starts_with('i') && (bytes.back() & 0x80) != 0;
  bytes.resize(sizeof(uint64_t), negative ? '\xff' : '\0');
  return negative ? std::to_string(value_at<int64_t>(bytes)) : std::to_string(value_at<uint64_t>(bytes));
}

std::string float_label(const NpyReader& labels, size_t row, const std::string& name) {
  float single = 0;
  labels.read_item(row, {&single, 1});
  const double value = labels.type() == "f8" ? value_at<double>(labels.bytes_of_value(row)) : single;
  if (!std::isfinite(value) || value != std::floor(value)) {
    refuse("{}: label {} is {}, but labels must be whole numbers or text", name, row, value);
  }
  return fmt::format("{:.0f}", value + 0.0);
}

}  // namespace

PictureArray::PictureArray(NpyReader array)
    : array_(std::move(array)), shape_(shape_of_images(array_.shape(), readable_name(array_.name()))) {}

StoredPicture PictureArray::decode(size_t image) const {
  std::vector<float> values(shape_.size());
  array_.read_item(image, values);
  const std::string& type = array_.type();
  const bool has_opacity = shape_.channels == kRgb + 1;
  if (type == "u1") return {shape_, Storage::kBytes, std::vector<uint8_t>(values.begin(), values.end()), has_opacity};
  const Storage other = type.starts_with('f') ? Storage::kFloats : Storage::kIntegers;
  return {shape_, type == "b1" ? Storage::kFlags : (type == "u2" ? Storage::kWords : other), std::move(values),
          has_opacity};
}

std::vector<std::string> read_label_array(const fs::path& path) {
  const std::string name = readable_name(path.string());
  const NpyReader labels(path, NpyReader::Text::kAllowed);
  const std::vector<size_t>& sizes = labels.shape();
  if (sizes.size() != 1 && (sizes.size() != 2 || sizes[1] != 1)) {
    refuse("{} has the shape {}, but must have one label for each image{}", name, describe(sizes),
           sizes.size() == 2 ? ": use argmax(axis=1) if it is one-hot" : "");
  }
  const char kind = labels.type().front();
  std::vector<std::string> names;
  for (size_t row = 0; row < sizes[0]; ++row) {
    if (kind == 'U' || kind == 'S') {
      names.push_back(text_label(labels, row, name));
    } else {
      names.push_back(kind == 'f' ? float_label(labels, row, name) : integer_label(labels, row));
    }
  }
  return names;
}

}  // namespace nomp::detail

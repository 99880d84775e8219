#include "harness/data/own/label_array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "harness/io/readable_name.h"
#include "nomp/base/bytes.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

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

std::string one_hot_label(const NpyReader& labels, size_t row, const std::string& name) {
  std::vector<float> flags(labels.shape()[1]);
  labels.read_item(row, flags);
  if (std::ranges::count(flags, 1) != 1 || std::ranges::count(flags, 0) + 1 != std::ssize(flags))
    refuse("{}: row {} is not one-hot, but an image has one class", name, row);
  return std::to_string(std::ranges::find(flags, 1) - flags.begin());
}

}  // namespace

std::vector<std::string> read_label_array(const NpyReader& labels) {
  const std::string name = readable_name(labels.name());
  const std::vector<size_t>& sizes = labels.shape();
  const char kind = labels.type().front();
  const bool is_text = kind == 'U' || kind == 'S';
  const bool is_one_hot = sizes.size() == 2 && sizes[1] > 1 && !is_text;
  if (sizes.size() != 1 && !is_one_hot && (sizes.size() != 2 || sizes[1] != 1))
    refuse("{} has the shape ({}), but must have one label for each image", name, fmt::join(sizes, ", "));
  const auto label_of = is_one_hot ? one_hot_label : (is_text ? text_label : float_label);
  std::vector<std::string> names(sizes[0]);
  for (size_t row = 0; row < names.size(); ++row)
    names[row] = is_one_hot || is_text || kind == 'f' ? label_of(labels, row, name) : integer_label(labels, row);
  return names;
}

}  // namespace nomp::detail

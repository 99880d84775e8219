#include <algorithm>
#include <charconv>

#include "harness/data/pictures/formats/readers.h"

namespace nomp::detail {
namespace {

constexpr std::string_view kSpace = " \t\n\v\f\r";

/// Takes white space, comments and a number of at most so many digits from the front of `text`.
std::optional<uint32_t> take_number(std::string_view& text, size_t most_digits = SIZE_MAX) {
  while (!text.empty() && (text[0] == '#' || kSpace.find(text[0]) != std::string_view::npos))
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + std::min(most_digits, text.size()), number);
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

struct Header {
  Shape shape;
  uint32_t white;
  bool is_text;
  /// A PBM, in which 1 is black.
  bool is_bitmap;
  std::string_view body;
};

std::optional<Header> parse_header(std::string_view bytes) {
  if (bytes.size() < 3 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '6') return std::nullopt;
  if (bytes[2] != '#' && kSpace.find(bytes[2]) == std::string_view::npos) return std::nullopt;
  const char kind = bytes[1];
  const bool is_bitmap = kind == '1' || kind == '4';
  bytes.remove_prefix(2);
  const uint32_t width = take_number(bytes).value_or(0);
  const uint32_t height = take_number(bytes).value_or(0);
  const uint32_t white = is_bitmap ? 1 : take_number(bytes).value_or(0);
  if (width == 0 || height == 0 || white == 0 || white > UINT16_MAX) return std::nullopt;
  if (bytes.starts_with('#')) bytes.remove_prefix(std::min(bytes.find_first_of("\r\n"), bytes.size()));
  const Shape shape{height, width, kind == '3' || kind == '6' ? kRgb : 1};
  return Header{shape, white, kind <= '3', is_bitmap, bytes.substr(std::min<size_t>(1, bytes.size()))};
}

/// The file's own numbers.
template <class T>
std::vector<T> read_numbers(const Header& header, const PictureFile& file) {
  const size_t width = header.shape.width;
  const size_t bitmap_row = (width + 7) / 8;
  const size_t bytes_each = header.white > UINT8_MAX && !header.is_text ? 2 : 1;
  const bool is_packed = header.is_bitmap && !header.is_text;
  if (header.body.size() < (is_packed ? bitmap_row * header.shape.height : bytes_each * header.shape.size()))
    file.refuse_as_broken();

  std::string_view text = header.body;
  const auto byte = [&](size_t at) { return static_cast<uint32_t>(static_cast<uint8_t>(header.body[at])); };
  const auto number = [&](size_t i) {
    if (header.is_text) return take_number(text, header.is_bitmap ? 1 : SIZE_MAX).value_or(UINT32_MAX);
    if (is_packed) return (byte((i / width * bitmap_row) + (i % width / 8)) >> (7 - (i % width % 8))) & 1;
    return bytes_each == 1 ? byte(i) : (byte(2 * i) << 8) | byte((2 * i) + 1);
  };
  std::vector<T> numbers(header.shape.size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    const uint32_t value = number(i);
    if (value > header.white) file.refuse_as_broken("a value is missing, or above the header's largest");
    numbers[i] = static_cast<T>(header.is_bitmap ? 1 - value : value);
  }
  return numbers;
}

}  // namespace

bool has_pnm_header(std::string_view bytes) { return parse_header(bytes).has_value(); }

FilePicture read_pnm(const PictureFile& file) {
  const Header header = parse_header(file.bytes).value();
  require_few_pixels(file.name, header.shape);
  FilePicture picture;
  StoredPicture& stored = picture.stored;
  stored.shape = header.shape;
  if (!file.wants_values) return picture;
  // Most programs write the largest value of the type, whatever the pixels span.
  if (!header.is_bitmap && header.white != UINT8_MAX && header.white != UINT16_MAX)
    stored.stated_white = static_cast<uint16_t>(header.white);
  if (header.white > UINT8_MAX) {
    stored.storage = Storage::kWords;
    stored.values = read_numbers<float>(header, file);
  } else {
    stored.values = spread_over_bytes(read_numbers<uint8_t>(header, file), header.white);
  }
  return picture;
}

}  // namespace nomp::detail

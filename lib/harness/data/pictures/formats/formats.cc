#include "harness/data/pictures/formats/formats.h"

#include <algorithm>
#include <array>

namespace nomp::detail {
namespace {

using namespace std::string_view_literals;
using Bytes = std::string_view;
using File = const PictureFile&;

/// Whether one of the `signatures` stands at `place`.
bool has(Bytes bytes, size_t place, std::initializer_list<Bytes> signatures) {
  const Bytes rest = bytes.substr(std::min(place, bytes.size()));
  return std::ranges::any_of(signatures, [&](Bytes signature) { return rest.starts_with(signature); });
}

bool is_heif(Bytes bytes) {
  return has(bytes, 4, {"ftyp"}) &&
         has(bytes, 8, {"heic", "heix", "heim", "heis", "hevc", "hevm", "hevs", "mif1", "msf1", "avif"});
}

/// The size of the second header is below 256, which no text can imitate.
bool is_bmp(Bytes bytes) { return has(bytes, 0, {"BM"}) && has(bytes, 15, {"\0\0\0"sv}); }

bool is_svg(Bytes bytes) {
  constexpr size_t kLongestPreamble = 1024;
  return has(bytes, 0, {"<", "\xEF\xBB\xBF<"}) && !has(bytes, 0, {"<html", "<!DOCTYPE html", "<!doctype html"}) &&
         bytes.substr(0, kLongestPreamble).find("<svg") != Bytes::npos;
}

constexpr std::array<PictureFormat, 19> kFormats{{
    {"JPEG", [](Bytes bytes) { return has(bytes, 0, {"\xFF\xD8"}); }, read_jpeg},
    {"PNG", [](Bytes bytes) { return has(bytes, 0, {"\x89PNG"}); },
     [](File file) { return read_by_libvips(file, "pngload_buffer"); }},
    {"TIFF", [](Bytes bytes) { return has(bytes, 0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}); }, read_tiff},
    {"PBM, PGM or PPM", has_pnm_header, read_pnm},
    {"WebP", [](Bytes bytes) { return has(bytes, 0, {"RIFF"}) && has(bytes, 8, {"WEBP"}); },
     [](File file) { return read_by_libvips(file, "webpload_buffer"); }},
    {"GIF", [](Bytes bytes) { return has(bytes, 0, {"GIF87a", "GIF89a"}); },
     [](File file) { return read_by_libvips(file, "gifload_buffer"); }},
    // Its pages are one picture at smaller and smaller sizes.
    {"JPEG 2000", [](Bytes bytes) { return has(bytes, 0, {"\0\0\0\x0CjP  "sv, "\xFF\x4F\xFF\x51"}); },
     [](File file) { return read_by_libvips(file, "jp2kload_buffer", 0); }},
    {"JPEG XL", [](Bytes bytes) { return has(bytes, 0, {"\0\0\0\x0CJXL "sv, "\xFF\x0A"}); },
     [](File file) { return read_by_libvips(file, "jxlload_buffer"); }},
    {"HEIC or AVIF", is_heif, [](File file) { return read_by_libvips(file, "heifload_buffer"); }},
    {"BMP", is_bmp, [](File file) { return read_by_libvips(file, "magickload_buffer"); }},

    {"DICOM", [](Bytes bytes) { return has(bytes, 128, {"DICM\x02\0"sv}); }},
    {"FITS", [](Bytes bytes) { return has(bytes, 0, {"SIMPLE  =    "}); }},
    {"OpenEXR", [](Bytes bytes) { return has(bytes, 0, {"v/1\x01"}); }},
    {"PAM", [](Bytes bytes) { return has(bytes, 0, {"P7\nWIDTH"}); }},
    {"Photoshop", [](Bytes bytes) { return has(bytes, 0, {"8BPS\0"sv}); }},
    {"Radiance HDR", [](Bytes bytes) { return has(bytes, 0, {"#?RADIANCE", "#?RGBE"}); }},
    {"PDF", [](Bytes bytes) { return has(bytes, 0, {"%PDF"}); }, nullptr, false},
    {"PostScript", [](Bytes bytes) { return has(bytes, 0, {"%!PS"}); }, nullptr, false},
    {"SVG", is_svg, nullptr, false},
}};

}  // namespace

const PictureFormat* find_format(std::string_view bytes) {
  const auto* found =
      std::ranges::find_if(kFormats, [&](const PictureFormat& format) { return format.matches(bytes); });
  return found == kFormats.end() ? nullptr : found;
}

}  // namespace nomp::detail

#include <fmt/format.h>
#include <tiffio.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "harness/data/pictures/formats/readers.h"

namespace nomp::detail {
namespace {

/// Writes the `count` samples of a row, as libtiff decoded them, to every `step`th value.
template <class Value>
using Unpack = void (*)(const uint8_t* row, size_t count, size_t bits, Value* values, size_t step);

template <class Sample, class Value>
void unpack_whole(const uint8_t* row, size_t count, size_t /*bits*/, Value* values, size_t step) {
  for (size_t i = 0; i < count; ++i) {
    Sample sample;
    std::memcpy(static_cast<void*>(&sample), row + (i * sizeof sample), sizeof sample);
    values[i * step] = static_cast<Value>(sample);
  }
}

template <class Value>
void unpack_bits(const uint8_t* row, size_t count, size_t bits, Value* values, size_t step) {
  for (size_t i = 0; i < count; ++i) {
    unsigned sample = 0;
    for (size_t bit = i * bits; bit < (i + 1) * bits; ++bit)
      sample = (2 * sample) + ((row[bit / 8] >> (7 - (bit % 8))) & 1);
    values[i * step] = static_cast<Value>(sample);
  }
}

/// Null for a type that is no real number, or has an odd size.
Unpack<float> unpack_to_floats(uint16_t type, uint16_t bits) {
  const auto of_size = [&](Unpack<float> of_16, Unpack<float> of_32, Unpack<float> of_64) {
    return bits == 16 ? of_16 : bits == 32 ? of_32 : bits == 64 ? of_64 : nullptr;
  };
  if (type == SAMPLEFORMAT_IEEEFP) return of_size(unpack_whole<Eigen::half>, unpack_whole<float>, unpack_whole<double>);
  if (type == SAMPLEFORMAT_INT && bits == 8) return unpack_whole<int8_t>;
  if (type == SAMPLEFORMAT_INT) return of_size(unpack_whole<int16_t>, unpack_whole<int32_t>, unpack_whole<int64_t>);
  if (type != SAMPLEFORMAT_UINT) return nullptr;
  if (bits < 16) return unpack_bits;
  return of_size(unpack_whole<uint16_t>, unpack_whole<uint32_t>, unpack_whole<uint64_t>);
}

class Tiff {
 public:
  explicit Tiff(const PictureFile& file) : file_(file) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, &is_damaged_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, &is_damaged_);
    tiff_.reset(TIFFOpenExt(file.path.c_str(), "r", options.get()));
    if (!tiff_) file.refuse_as_broken();
    find_page();
    // A tag that is wrong loses no pixel.
    is_damaged_ = false;
  }

  FilePicture read() {
    const auto compression = tag<uint16_t>(TIFFTAG_COMPRESSION);
    // The wheel leaves JBIG's library out.
    if (compression == COMPRESSION_JBIG || TIFFIsCODECConfigured(compression) == 0)
      file_.refuse_kind(fmt::format("with compression {}", compression));
    const auto colours = tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (colours == PHOTOMETRIC_PALETTE || colours == PHOTOMETRIC_CIELAB)
      return read_by_libvips(file_, "tiffload_buffer", page_);

    FilePicture picture{.orientation = tag<uint16_t>(TIFFTAG_ORIENTATION),
                        .has_inks = colours == PHOTOMETRIC_SEPARATED};
    StoredPicture& stored = picture.stored;
    stored.shape = {tag<uint32_t>(TIFFTAG_IMAGELENGTH), tag<uint32_t>(TIFFTAG_IMAGEWIDTH),
                    tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL)};
    require_few_pixels(file_.name, stored.shape);
    if (!file_.wants_values) return picture;
    if (colours == PHOTOMETRIC_YCBCR && stored.shape.channels == kRgb) {
      stored.values = read_ycbcr(stored.shape, picture.orientation);
    } else if (colours <= PHOTOMETRIC_RGB || picture.has_inks) {
      read_bands(stored, colours == PHOTOMETRIC_MINISWHITE);
    } else {
      file_.refuse_kind(fmt::format("with photometric interpretation {}", colours));
    }
    if (is_damaged_) file_.refuse_as_broken();
    return picture;
  }

 private:
  static int on_error(TIFF*, void* is_damaged, const char*, const char*, va_list) {
    *static_cast<bool*>(is_damaged) = true;
    return 1;
  }

  /// These decoders fill in what is missing, and only warn.
  static int on_warning(TIFF*, void* is_damaged, const char* module, const char*, va_list) {
    const std::string_view from = module == nullptr ? "" : module;
    if (from == "JPEGLib" || from.starts_with("Fax")) *static_cast<bool*>(is_damaged) = true;
    return 1;
  }

  template <class T>
  T tag(uint32_t name, T value = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), name, &value);
    return value;
  }

  /// Overviews and masks are pages too, but no pictures of their own.
  void find_page() {
    size_t pictures = 0;
    int page = 0;
    do {
      if ((tag<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        pictures += tag<uint32_t>(TIFFTAG_IMAGEDEPTH, 1);
        page_ = page;
      }
      ++page;
    } while (TIFFReadDirectory(tiff_.get()) != 0);
    if (pictures == 0) file_.refuse_kind("with a preview for its only page, like a camera's raw file");
    file_.require_one_frame(pictures);
    if (TIFFSetDirectory(tiff_.get(), static_cast<tdir_t>(page_)) == 0) file_.refuse_as_broken();
  }

  std::vector<uint8_t> read_ycbcr(Shape shape, int orientation) const {
    std::vector<uint32_t> packed(shape.positions());
    // Asked for the file's own orientation, libtiff turns nothing.
    if (TIFFReadRGBAImageOriented(tiff_.get(), static_cast<uint32_t>(shape.width), static_cast<uint32_t>(shape.height),
                                  packed.data(), orientation, 1) == 0)
      file_.refuse_as_broken();
    std::vector<uint8_t> rgb(shape.size());
    for (size_t i = 0; i < rgb.size(); ++i) rgb[i] = static_cast<uint8_t>(packed[i / kRgb] >> (8 * (i % kRgb)));
    return rgb;
  }

  void read_bands(StoredPicture& stored, bool is_negative) const {
    const auto type = tag<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const auto bits = tag<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    double white = type == SAMPLEFORMAT_IEEEFP ? 1 : std::exp2(type == SAMPLEFORMAT_INT ? bits - 1 : bits) - 1;
    if (type == SAMPLEFORMAT_UINT && bits <= 8) {
      const Unpack<uint8_t> unpack = bits == 8 ? unpack_whole<uint8_t, uint8_t> : unpack_bits<uint8_t>;
      stored.values = spread_over_bytes(read_samples(stored.shape, bits, unpack), static_cast<uint32_t>(white));
      white = UINT8_MAX;
    } else if (const Unpack<float> unpack = unpack_to_floats(type, bits)) {
      const Storage integers = type == SAMPLEFORMAT_UINT && bits <= 16 ? Storage::kWords : Storage::kIntegers;
      stored.storage = type == SAMPLEFORMAT_IEEEFP ? Storage::kFloats : integers;
      stored.values = read_samples(stored.shape, bits, unpack);
    } else {
      file_.refuse_kind(fmt::format("with sample format {} in {} bits", type, bits));
    }
    std::visit([&](auto& values) { settle_bands(values, stored, white, is_negative); }, stored.values);
  }

  /// From strips or tiles, which hold all bands or one each.
  template <class Value>
  std::vector<Value> read_samples(Shape shape, size_t bits, Unpack<Value> unpack) const {
    TIFF* tiff = tiff_.get();
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const size_t planes = tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? shape.channels : 1;
    const Shape block{is_tiled ? tag<uint32_t>(TIFFTAG_TILELENGTH)
                               : std::min<size_t>(tag<uint32_t>(TIFFTAG_ROWSPERSTRIP), shape.height),
                      is_tiled ? tag<uint32_t>(TIFFTAG_TILEWIDTH) : shape.width, shape.channels / planes};
    if (block.positions() == 0) file_.refuse_as_broken();
    require_few_pixels(file_.name, block);
    const size_t row_bytes = ((block.width * block.channels * bits) + 7) / 8;
    std::vector<uint8_t> bytes(block.height * row_bytes);
    std::vector<Value> values(shape.size());
    const auto read_block = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    uint32_t index = 0;
    for (size_t plane = 0; plane < planes; ++plane) {
      for (size_t top = 0; top < shape.height; top += block.height) {
        const size_t rows = std::min(block.height, shape.height - top);
        for (size_t left = 0; left < shape.width; left += block.width) {
          if (read_block(tiff, index++, bytes.data(), std::ssize(bytes)) < static_cast<tmsize_t>(rows * row_bytes))
            file_.refuse_as_broken();
          for (size_t row = 0; row < rows; ++row) {
            unpack(&bytes[row * row_bytes], std::min(block.width, shape.width - left) * block.channels, bits,
                   &values[((((top + row) * shape.width) + left) * shape.channels) + plane], planes);
          }
        }
      }
    }
    return values;
  }

  /// Makes 0 black, and puts opacity last and apart from the colours. A band is opacity only if the file says so.
  template <class Value>
  void settle_bands(std::vector<Value>& values, StoredPicture& stored, double white, bool is_negative) const {
    const size_t bands = stored.shape.channels;
    uint16_t count = 0;
    const uint16_t* meanings = nullptr;
    TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &meanings);
    const std::span extras(meanings, count < bands ? count : 0);
    const auto opacity =
        std::ranges::find_if(extras, [](uint16_t meaning) { return meaning != EXTRASAMPLE_UNSPECIFIED; });
    stored.has_opacity = opacity != extras.end();
    if (!is_negative && !stored.has_opacity) return;
    for (auto pixel = values.begin(); pixel != values.end(); pixel += static_cast<ptrdiff_t>(bands)) {
      const std::span all(pixel, bands);
      const auto place = all.end() - (extras.end() - opacity);
      if (stored.has_opacity) std::rotate(place, place + 1, all.end());
      const bool is_multiplied = stored.has_opacity && *opacity == EXTRASAMPLE_ASSOCALPHA && all.back() > 0;
      for (Value& colour : all.first(bands - extras.size())) {
        if (is_multiplied && all.back() < white)
          colour = static_cast<Value>(std::min(white, colour * white / all.back()));
        if (is_negative) colour = static_cast<Value>(white - colour);
      }
    }
  }

  const PictureFile& file_;
  bool is_damaged_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
  int page_ = 0;
};

}  // namespace

FilePicture read_tiff(const PictureFile& file) { return Tiff(file).read(); }

std::string libtiff_version() { return TIFFGetVersion(); }

}  // namespace nomp::detail

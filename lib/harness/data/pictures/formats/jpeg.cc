// A JPEG has no checksum, and libjpeg decodes whatever it finds. Damage shows only where the data of a scan runs out
// too soon, or the picture is full before that data ends.
#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include "harness/data/pictures/formats/readers.h"

// These need <cstdio>, and the second needs the first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace nomp::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kEndMarker = "\xFF\xD9";
constexpr std::array kHarmlessWarnings{JWRN_ADOBE_XFORM, JWRN_JFIF_MAJOR, JWRN_NOT_SEQUENTIAL};

const PictureFile& file_of(const jpeg_decompress_struct& jpeg) { return *static_cast<PictureFile*>(jpeg.client_data); }

size_t bytes_read(const jpeg_decompress_struct& jpeg) { return file_of(jpeg).bytes.size() - jpeg.src->bytes_in_buffer; }

/// Some cameras leave stray bytes after a scan, which lose no pixel. A scan's own data is told from them by the zero
/// that it puts after each 0xFF.
void require_only_stray(std::string_view left_over, const PictureFile& file) {
  if (left_over.find("\xFF\0"sv) != std::string_view::npos)
    file.refuse_as_broken("its data goes on after its last pixel");
}

[[noreturn]] void on_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  static_cast<PictureFile*>(jpeg->client_data)->refuse_as_broken(message.data());
}

void on_message(j_common_ptr common, int level) {
  const int code = common->err->msg_code;
  const bool is_warning = level < 0;
  if (!is_warning || std::ranges::count(kHarmlessWarnings, code) > 0) return;
  if (code != JWRN_EXTRANEOUS_DATA) on_error(common);
  const auto& jpeg = *reinterpret_cast<j_decompress_ptr>(common);
  if (jpeg.input_scan_number == 0) return;
  const size_t skipped = std::min(static_cast<size_t>(common->err->msg_parm.i[0]), bytes_read(jpeg));
  require_only_stray(file_of(jpeg).bytes.substr(bytes_read(jpeg) - skipped, skipped), file_of(jpeg));
}

/// A file that was cut between two scans, and then given an end marker, draws no warning.
void check_scans(const jpeg_decompress_struct& jpeg) {
  for (int component = 0; component < jpeg.num_components; ++component) {
    const auto is_whole = [](int missing_bits) { return missing_bits == 0; };
    if (jpeg.comp_info[component].quant_table == nullptr ||
        (jpeg.progressive_mode != FALSE && !std::ranges::all_of(jpeg.coef_bits[component], is_whole)))
      file_of(jpeg).refuse_as_broken("some of its scans are missing");
  }
}

/// For a file whose one scan began at `start`, and has just been decoded.
void check_only_scan(const jpeg_decompress_struct& jpeg, size_t start) {
  const PictureFile& file = file_of(jpeg);
  const std::string_view scan = file.bytes.substr(start, bytes_read(jpeg) - start);
  const std::string_view rest = jpeg.unread_marker != 0 ? kEndMarker : file.bytes.substr(bytes_read(jpeg));
  if (rest.find(kEndMarker) == std::string_view::npos) file.refuse_as_broken("it has no end marker");
  require_only_stray(rest.substr(0, rest.find(kEndMarker)), file);

  // Zeros decode as well as any data. An encoder writes so many only if they are its code for a flat block.
  const std::string zeros(64, '\0');
  const JHUFF_TBL* codes = jpeg.ac_huff_tbl_ptrs[jpeg.comp_info[0].ac_tbl_no];
  const bool zeros_are_flat = jpeg.arith_code != FALSE || codes->huffval[0] == 0;
  if (zeros_are_flat ? scan.ends_with(zeros) && rest.starts_with('\0') : scan.find(zeros) != std::string_view::npos)
    file.refuse_as_broken("part of it is overwritten with zeros");
}

std::vector<uint8_t> decode(jpeg_decompress_struct& jpeg, Shape shape) {
  const size_t start = bytes_read(jpeg);
  jpeg_start_decompress(&jpeg);
  std::vector<uint8_t> values(shape.size());
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = &values[jpeg.output_scanline * shape.width * shape.channels];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_has_multiple_scans(&jpeg) != FALSE ? check_scans(jpeg) : check_only_scan(jpeg, start);
  // Adobe's files hold the inks inverted, and all others follow them.
  if (jpeg.out_color_space == JCS_CMYK) std::ranges::transform(values, values.begin(), std::bit_not<uint8_t>());
  return values;
}

}  // namespace

FilePicture read_jpeg(const PictureFile& file) {
  PictureFile header = file;
  header.wants_values = false;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  jpeg.client_data = &header;
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> held(&jpeg,
                                                                                         jpeg_destroy_decompress);
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.bytes.data()), file.bytes.size());
  jpeg_read_header(&jpeg, TRUE);

  // libjpeg does not read EXIF's orientation.
  FilePicture picture = read_by_libvips(header, "jpegload_buffer");
  picture.stored.shape = {jpeg.image_height, jpeg.image_width, static_cast<size_t>(jpeg.num_components)};
  if (file.wants_values) picture.stored.values = decode(jpeg, picture.stored.shape);
  return picture;
}

}  // namespace nomp::detail

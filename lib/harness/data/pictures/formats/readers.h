// libvips reads most formats. JPEG, TIFF and PGM have readers of their own, because libvips does not tell what it takes
// to read them right: whether a JPEG has lost pixels, what a TIFF's bands and pages are, or where a PGM ends.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/data/pictures/stored_picture.h"

namespace nomp::detail {

/// A file whose first bytes are those of `format`.
struct PictureFile {
  fs::path path;
  /// For messages.
  std::string name;
  std::string_view bytes;
  std::string_view format;
  /// If this is false, only the header is read, and the picture comes without values.
  bool wants_values;

  [[noreturn]] void refuse_as_broken(std::string_view detail = "") const;
  /// `kind` follows the format's name, as in "a TIFF with complex numbers".
  [[noreturn]] void refuse_kind(std::string_view kind) const;
  void require_one_frame(size_t frames) const;
};

/// A picture as it lies in its file.
struct FilePicture {
  StoredPicture stored{};
  /// How it must be turned, by EXIF's numbers from 1 to 8.
  int orientation = 1;
  /// Its channels are amounts of cyan, magenta, yellow and black.
  bool has_inks = false;
};

FilePicture read_jpeg(const PictureFile& file);
FilePicture read_tiff(const PictureFile& file);

/// PBM, PGM and PPM. Their first two bytes alone could start any text.
bool has_pnm_header(std::string_view bytes);
FilePicture read_pnm(const PictureFile& file);

/// `loader` names a libvips operation that loads from a buffer. Without a `page`, the file must have only one.
FilePicture read_by_libvips(const PictureFile& file, const char* loader, std::optional<int> page = std::nullopt);

/// These versions go into cache keys, since another version of a library may give other pixels.
std::string libvips_version();
std::string libtiff_version();

}  // namespace nomp::detail

// The list of formats. nomp chooses a file's reader by its first bytes, so no other reader ever sees it.
#pragma once

#include "harness/data/pictures/formats/readers.h"

namespace nomp::detail {

struct PictureFormat {
  std::string_view name;
  bool (*matches)(std::string_view bytes);
  /// Null for a format that is listed only so that a message can name it.
  FilePicture (*read)(const PictureFile& file) = nullptr;
  /// Documents and drawings lie beside pictures as notes.
  bool is_picture = true;
};

/// Null if the bytes are in none of the listed formats.
const PictureFormat* find_format(std::string_view bytes);

}  // namespace nomp::detail

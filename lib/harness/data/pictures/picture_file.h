// Files of pictures, in the formats that formats/formats.cc lists.
#pragma once

#include <string>

#include "harness/data/pictures/stored_picture.h"

namespace nomp::detail {

/// Judges by the file's ending alone.
bool is_named_like_picture(const fs::path& file);
/// Whether the name or the first bytes are those of a picture, in a format that nomp reads or in another.
bool looks_like_picture(const fs::path& file);

/// Returns the upright shape, with the channels that the file stores. It reads only the header. Like decode_picture(),
/// it refuses a broken file by name.
Shape shape_of_picture(const fs::path& file);
/// Returns the picture turned upright, with no gamma or colour profile applied.
StoredPicture decode_picture(const fs::path& file);

std::string decoder_version();

}  // namespace nomp::detail

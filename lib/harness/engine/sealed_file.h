// The envelope of everything in the cache: a mark, the format's version, a checksum, a header and a body.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "nomp/base/files.h"

namespace nomp::detail {

/// A file of any other version reads as missing, and is computed again. Raise it too for a fix that moves results only
/// on inputs that no committed record has, where raising an algorithm's version would make those records stale.
inline constexpr uint32_t kCacheFormat = 3;

struct Sealed {
  std::string_view header;
  std::string_view body;
};

/// Returns nothing if the bytes are damaged, cut off, or of another format.
std::optional<Sealed> unseal(std::string_view bytes);
void write_sealed(const fs::path& path, Sealed contents);

struct SealedFile : Sealed {
  MappedFile file;
};

/// Judges by the first bytes alone, so the file may still be damaged or of another format.
bool is_sealed(const fs::path& path);
/// Returns nothing if the file is missing, or if unseal() would.
std::optional<SealedFile> open_sealed(const fs::path& path);

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <span>

#include "nomp/base/files.h"
#include "nomp/data/image_set.h"

namespace nomp::detail {

/// The stored values of a PNG of any colour type, as 8-bit row-major planes, with no gamma correction and without
/// alpha. Refuses an image of another size than `shape`, and a coloured one where `shape` has one channel.
void read_png(const fs::path& path, Shape shape, std::span<uint8_t> planes);

}  // namespace nomp::detail

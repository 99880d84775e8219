// A picture that was saved again, in another format, quality or size, has other pixels but is still the same picture.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "nomp/images/image_set.h"

namespace nomp::detail {

/// A thumbnail is coarse enough that compression and resizing hardly show in it.
inline constexpr Shape kThumbnail{16, 16, 1};

/// For each picture, the least identity among its copies. Those are the pictures of its identity, and those whose
/// thumbnails are much nearer to its own than either's contrast or the usual distance within their classes.
///
/// The pictures that have `labels` come first. If they lie in several `splits`, that has a number for each. Within a
/// split only pictures of one class are compared, and across splits all are.
std::vector<uint64_t> find_originals(std::span<const uint64_t> identities, std::span<const uint32_t> labels,
                                     std::span<const std::vector<float>> thumbnails,
                                     std::span<const uint8_t> splits = {});

/// Joins pictures that are copies or have the same name of a group, and returns for each the least of `originals` among
/// all that it is joined to. An empty name joins nothing.
std::vector<uint64_t> join_groups(std::span<const uint64_t> originals, std::span<const std::string> names);

}  // namespace nomp::detail

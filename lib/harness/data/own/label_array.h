#pragma once

#include <string>
#include <vector>

#include "harness/io/npy.h"

namespace nomp::detail {

/// The name of each image's class, from whole numbers, text or one-hot rows.
std::vector<std::string> read_label_array(const NpyReader& labels);

}  // namespace nomp::detail

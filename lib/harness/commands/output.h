// These check the path that --out gives, before any work is done.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nomp/base/files.h"

namespace nomp::detail {

/// Refuses a path where no file can be written, or that is one of `inputs`. Leaves nothing behind, and clears away what
/// a killed writer left there.
void require_writable(const fs::path& out, const std::vector<std::string>& inputs);
void require_ending(std::string_view flag, const fs::path& out, const std::vector<std::string>& endings);

}  // namespace nomp::detail

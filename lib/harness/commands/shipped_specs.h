#pragma once

#include <string>

#include "nomp/base/files.h"

namespace nomp::detail {

/// Returns the file of this name. If there is none and the name has no ending, it returns the spec that ships with the
/// program under that name, such as "demo" or "paper/table4".
fs::path find_spec(const std::string& name, const fs::path& program = "/proc/self/exe");

}  // namespace nomp::detail

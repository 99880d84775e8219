#pragma once

#include <string>

#include "nomp/base/device.h"

namespace nomp::detail::opencl {

/// Runs every kernel on a small problem, since drivers have been known to miscompile them without a word. Returns the
/// first operation whose bits differ from the CPU's, or nothing.
std::string find_disagreement(const Device& device);

}  // namespace nomp::detail::opencl

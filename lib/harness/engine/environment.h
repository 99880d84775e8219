#pragma once

#include "nomp/base/settings.h"

namespace nomp::detail {

std::string_view build_version();
/// Returns the last commit that touched the code, with "-modified" if the tree differed from it.
std::string_view build_commit();

/// Describes the build, its libraries, and the processor that it runs on.
Settings describe_environment();

}  // namespace nomp::detail

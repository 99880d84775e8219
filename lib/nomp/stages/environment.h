#pragma once

#include "nomp/base/settings.h"

namespace nomp::detail {

/// The build, its libraries, and the processor that it runs on.
Settings describe_environment();

}  // namespace nomp::detail

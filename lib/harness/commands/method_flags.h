// The flags of `nomp learn` and `nomp encode` that come from the methods' own fields.
#pragma once

#include "harness/commands.h"
#include "nomp/base/settings.h"

namespace nomp::commands {

detail::Settings parse_options(const MethodOptions& options);

/// Runs `command`. If that refuses an option, the message names the option by its flag.
Exit with_flags_named(const std::function<Exit()>& command);

}  // namespace nomp::commands

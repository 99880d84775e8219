// Whether the process that made a file has ended. A free lock shows that only on the machine that it ran on: a network
// file system may keep its locks on each node, or have none.
#pragma once

#include <chrono>
#include <string>

#include "nomp/base/files.h"

namespace nomp::detail {

/// This is longer than any stage leaves its files untouched.
inline constexpr std::chrono::days kAbandonedAfter{7};

/// Returns the digits that every unique_name() on this machine starts with, until the machine is restarted.
const std::string& machine_mark();

/// Returns whether the maker of `file`, which unique_name() named, has ended. It held `lock`, which this takes if free.
bool is_abandoned(const fs::path& file, const Descriptor& lock);

}  // namespace nomp::detail

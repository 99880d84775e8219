#pragma once

#include "nomp/base/settings.h"

namespace nomp::detail {

/// Returns a sentence that lists the changes to the cell that would each make `key` apply to it. They are found by
/// trying them, so a new method needs no entry anywhere.
std::string describe_remedies(const std::string& key, const Settings& cell);

}  // namespace nomp::detail

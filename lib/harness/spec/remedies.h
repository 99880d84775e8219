#pragma once

#include "nomp/base/settings.h"

namespace nomp::detail {

/// A sentence with the changes to a cell that would each make `key`, which it is given, apply to it. They are found by
/// trying them, so a new method needs no entry anywhere.
std::string describe_remedies(const std::string& key, const Settings& cell);

}  // namespace nomp::detail

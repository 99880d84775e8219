#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/results/results.h"

namespace nomp::detail {

/// The page starts with this, which tells it from a README.md of the user's.
inline constexpr std::string_view kOverviewMarker = "<!-- Written by `nomp report`";

/// Returns a page of Markdown for `root`. It says how the studies that have an `order` stand against their paper, lists
/// every miss and failed claim, and links to each study.
std::string overview_page(const fs::path& root, const std::vector<Results>& studies);

}  // namespace nomp::detail

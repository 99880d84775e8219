// study.toml and records as text. Users keep these, so every later release must read every earlier format.
#pragma once

#include <string>

#include "harness/results/record.h"
#include "harness/spec/study.h"
#include "nomp/base/files.h"

namespace nomp::detail {

inline constexpr int kResultsFormat = 2;

std::string to_text(const Study& study);
std::string to_text(const Record& record);

/// These refuse a file that is damaged, or of a newer format.
Study read_study(const fs::path& path);
Record read_record(const fs::path& path);

}  // namespace nomp::detail

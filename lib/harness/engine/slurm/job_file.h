// A job as a file, so that another machine can run it with no spec, and an edit cannot change it once it is queued.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/engine/work.h"

namespace nomp::detail {

/// A network file system may take this long to show a file that another node has written.
inline constexpr double kSecondsToAppear = 90;

void write_job_file(const fs::path& path, const std::vector<Stage>& stages);
/// Returns nothing if the file is missing, damaged or of another format.
std::optional<std::vector<Stage>> read_job_file(const fs::path& path);

/// Runs the file's stages that are not cached, and leaves the outcome beside it. Throws what they throw.
void run_job_file(const fs::path& path, const Context& context);

/// A job records how it ended, because Slurm knows only that it failed, and forgets even that within minutes.
enum class Outcome : uint8_t { kUnknown, kDone, kLostInput, kBadInput };
Outcome outcome_of(const fs::path& job_file);

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <filesystem>

namespace nomp::detail {

/// What this process's control groups allow, the ancestors' limits included.
struct Quotas {
  uint64_t memory = UINT64_MAX;
  /// A fraction of a core is rounded up.
  uint64_t cores = UINT64_MAX;
};

/// Reads the limits from proc/ and sys/ under `root`.
Quotas read_quotas(const std::filesystem::path& root = "/");

}  // namespace nomp::detail

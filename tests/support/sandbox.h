#pragma once

#include <string>
#include <vector>

#include "harness/io/process.h"
#include "nomp/base/files.h"

namespace nomp::detail {

/// A user's working folder, with its own `datasets`, `cache` and `out`, in which the real program runs.
class Sandbox {
 public:
  fs::path operator/(const fs::path& name) const { return folder_ / name; }
  const fs::path& path() const { return folder_.path(); }

  void write(const fs::path& name, std::string_view text) const { write_file(folder_ / name, text); }
  std::string read(const fs::path& name) const { return read_file(folder_ / name); }

  /// For a Process that starts in path().
  std::vector<std::string> command(const std::vector<std::string>& arguments) const {
    std::vector<std::string> words{
        "env",         "-u", "NOMP_DATA",        "-u",
        "NOMP_DEVICE", "-u", "NOMP_CACHE_LIMIT", "NOMP_CACHE=" + (folder_ / "cache").string(),
        NOMP_PROGRAM};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }
  Finished nomp(const std::vector<std::string>& arguments) const { return run_program(command(arguments), path()); }

 private:
  TemporaryFolder folder_;
};

}  // namespace nomp::detail

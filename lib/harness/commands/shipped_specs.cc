#include "harness/commands/shipped_specs.h"

#include <algorithm>
#include <vector>

#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// Finds the specs under the program's prefix, or in a build's checkout. Returns an empty path if neither has them.
fs::path shipped_folder(const fs::path& program) {
  const fs::path beside = (fs::is_symlink(program) ? fs::read_symlink(program) : program).parent_path();
  for (const char* place : {"../share/nomp/experiments", "specs"}) {
    if (fs::is_directory(beside / place)) return fs::canonical(beside / place);
  }
  return {};
}

/// `make figure5` runs paper/figure5, so a name without its folder is the likeliest slip.
std::string suggest_spec(const std::string& name, const std::vector<std::string>& names) {
  const auto in_folder =
      std::ranges::find_if(names, [&](const std::string& full) { return full.ends_with("/" + name); });
  return suggestion(in_folder == names.end() ? name : *in_folder, names);
}

}  // namespace

fs::path find_spec(const std::string& name, const fs::path& program) {
  fs::path given(name);
  std::error_code unreadable;
  if (given.has_extension() || given.is_absolute() || fs::is_regular_file(given, unreadable)) return given;
  // A user's own demo.toml must never be passed over for the shipped one.
  if (fs::path own = name + ".toml"; fs::is_regular_file(own, unreadable)) return own;
  const fs::path folder = shipped_folder(program);
  if (folder.empty()) return given;

  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".toml") names.push_back(file.lexically_relative(folder).replace_extension());
  }
  if (std::ranges::count(names, name) > 0) return folder / (name + ".toml");
  if (fs::is_directory(given, unreadable))
    refuse("{0} is a folder, not a spec. For the pictures in it, give --set data.path={0}", name);
  if (fs::exists(given, unreadable)) return given;
  std::ranges::sort(names);
  refuse("{} is neither a file nor a spec that ships with nomp.{} Those are in {}: {}", name, suggest_spec(name, names),
         folder.string(), join(names));
}

}  // namespace nomp::detail

#include "harness/data/own/picture_index.h"

#include <algorithm>

#include "harness/io/readable_name.h"

namespace nomp::detail {
namespace {

/// The longest first.
std::vector<std::string> endings_of(const std::string& path) {
  std::vector<std::string> endings{path};
  for (size_t slash = 0; (slash = endings.back().find('/')) != std::string::npos;)
    endings.push_back(endings.back().substr(slash + 1));
  return endings;
}

}  // namespace

PictureIndex::PictureIndex(const std::vector<fs::path>& paths) {
  for (size_t place = 0; place < paths.size(); ++place) {
    const std::string path = readable_name(paths[place].string());
    by_path_[path] = place;
    for (const std::string& ending : endings_of(path)) by_ending_[ending].push_back(place);
    const size_t dot = path.find_last_of("./");
    // The row of an array, as in images.npy[3], has no ending to leave out.
    if (dot == std::string::npos || path[dot] != '.' || path.ends_with(']')) continue;
    for (const std::string& ending : endings_of(path.substr(0, dot))) by_ending_[ending].push_back(place);
  }
}

std::vector<size_t> PictureIndex::find(std::string name) const {
  std::ranges::replace(name, '\\', '/');
  if (name.find('/') != std::string::npos) name = fs::path(name).lexically_normal().string();
  name = readable_name(name);
  if (const auto found = by_ending_.find(name); found != by_ending_.end()) return found->second;
  // pandas writes a column of whole numbers with a gap in it as 12.0.
  if (name.ends_with(".0") && name.find_first_not_of("0123456789") == name.size() - 2)
    return find(name.substr(0, name.size() - 2));
  for (const std::string& ending : endings_of(name)) {
    if (const auto found = by_path_.find(ending); found != by_path_.end()) return {found->second};
  }
  return {};
}

}  // namespace nomp::detail

#include "harness/data/own/path_list.h"

#include <algorithm>

#include "harness/data/own/names.h"
#include "harness/data/own/picture_index.h"
#include "harness/io/readable_name.h"
#include "harness/io/text_table.h"
#include "nomp/base/check.h"

namespace nomp::detail {

NpyReader read_path_list(const fs::path& file) {
  const std::string name = shown(file);
  const std::vector<TextRow> rows = parse_text_table(decode_text(MappedFile(file).bytes(), name), ',').rows;
  const std::vector<std::string> headings = rows.empty() ? std::vector<std::string>() : rows.front().cells;
  const auto place_of = [&](const char* heading) {
    return static_cast<size_t>(std::ranges::find(headings, heading) - headings.begin());
  };
  if (place_of("path") == headings.size() || rows.size() < 2)
    refuse("{} must have the headings row,path and a line for each row, as `nomp features` writes it", name);

  std::map<std::string, std::string> by_number;
  size_t width = 1;
  for (size_t i = 1; i < rows.size(); ++i) {
    std::vector<std::string> cells = rows[i].cells;
    cells.resize(headings.size());
    cells.push_back(std::to_string(i - 1));
    width = std::max(width, (by_number[cells[place_of("row")]] = cells[place_of("path")]).size());
  }
  std::string bytes;
  for (size_t row = 0; row + 1 < rows.size(); ++row) {
    const std::string& path = by_number[std::to_string(row)];
    if (path.empty()) refuse("{} has no path for row {}", name, row);
    bytes.append(path).resize((row + 1) * width);
  }
  return NpyReader(file.string(), "|u1", {rows.size() - 1, width}, bytes).copy();
}

std::vector<std::optional<size_t>> match_paths(const NpyReader& list, const std::vector<fs::path>& pictures) {
  const ByteArray bytes = list.read_bytes();
  const PictureIndex index(pictures);
  // Pictures and their rows, by the folders that come before the picture's own path.
  std::map<std::string, std::map<size_t, size_t>> by_start;
  for (size_t row = 0; row < list.rows(); ++row) {
    const auto first = bytes.values.begin() + static_cast<ptrdiff_t>(row * list.cols());
    const std::string path =
        shown(fs::path(std::string(first, std::find(first, first + static_cast<ptrdiff_t>(list.cols()), 0)))
                  .lexically_normal());
    const std::vector<size_t> found = index.find(path);
    if (found.empty()) continue;
    const std::string own = shown(pictures[found.front()]);
    const auto is_same = [&](size_t other) { return pictures[other] == pictures[found.front()]; };
    if (!std::ranges::all_of(found, is_same))
      refuse("{} may mean {} or another picture: give its whole path in ready_made.paths", path, own);
    for (const size_t picture : found)
      by_start[path.substr(0, path.size() - std::min(path.size(), own.size()))].emplace(picture, row);
  }
  std::vector<std::optional<size_t>> rows(pictures.size());
  if (by_start.empty()) return rows;
  // Of starts that explain equally many, the shortest is the data's folder, and the others lie inside it.
  const auto best = std::ranges::max_element(
      by_start, {}, [](const auto& each) { return std::pair(each.second.size(), -std::ssize(each.first)); });
  for (const auto& [picture, row] : best->second) rows[picture] = row;
  return rows;
}

}  // namespace nomp::detail

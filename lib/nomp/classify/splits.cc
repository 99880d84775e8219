#include "nomp/classify/splits.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace nomp::detail {
namespace {

/// The classes of each group, at its first row. The other rows have none.
std::vector<std::vector<uint32_t>> classes_by_group(std::span<const uint32_t> labels, Groups groups) {
  std::vector<std::vector<uint32_t>> all(labels.size());
  for (size_t row = 0; row < labels.size(); ++row) {
    std::vector<uint32_t>& classes = all[groups.empty() ? row : groups[row]];
    if (std::ranges::count(classes, labels[row]) == 0) classes.push_back(labels[row]);
  }
  return all;
}

}  // namespace

std::vector<size_t> groups_among(Groups groups, std::span<const size_t> rows) {
  if (groups.empty()) return {};
  std::map<size_t, size_t> first;
  std::vector<size_t> among(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) among[i] = first.emplace(groups[rows[i]], i).first->second;
  return among;
}

std::vector<size_t> stratified_folds(std::span<const uint32_t> labels, size_t folds, Random random, Groups groups) {
  if (labels.empty()) return {};
  const auto classes_of = classes_by_group(labels, groups);
  const std::vector<size_t> sizes = class_sizes(labels, std::ranges::max(labels) + 1, groups);
  std::vector<size_t> order = random.permutation(labels.size());
  std::erase_if(order, [&](size_t row) { return classes_of[row].empty(); });
  // Groups of several classes go first, the rarest class ahead, so that the others can even out what those leave.
  std::ranges::stable_sort(order, {}, [&](size_t row) {
    const uint32_t rarest = std::ranges::min(classes_of[row], {}, [&](uint32_t label) { return sizes[label]; });
    return std::pair(classes_of[row].size() > 1 ? sizes[rarest] : SIZE_MAX, rarest);
  });

  // Each group joins the fold that has the least share of its classes, and of equals the smallest.
  std::vector<size_t> fold_of(labels.size());
  std::vector<double> counts(folds * sizes.size());
  std::vector<size_t> totals(folds);
  for (const size_t row : order) {
    std::pair least(HUGE_VAL, size_t{0});
    for (size_t fold = 0; fold < folds; ++fold) {
      std::pair load(0.0, totals[fold]);
      for (const uint32_t label : classes_of[row])
        load.first += counts[(fold * sizes.size()) + label] / static_cast<double>(sizes[label]);
      if (load < least) std::tie(least, fold_of[row]) = std::pair(load, fold);
    }
    ++totals[fold_of[row]];
    for (const uint32_t label : classes_of[row]) ++counts[(fold_of[row] * sizes.size()) + label];
  }
  for (size_t row = 0; row < groups.size(); ++row) fold_of[row] = fold_of[groups[row]];
  return fold_of;
}

std::vector<size_t> draw_by_class(std::vector<size_t> rows, std::span<const uint32_t> labels,
                                  std::vector<size_t> wanted, Random random) {
  random.shuffle(rows);
  std::vector<size_t> drawn;
  for (const size_t row : rows) {
    if (wanted[labels[row]] == 0) continue;
    --wanted[labels[row]];
    drawn.push_back(row);
  }
  std::ranges::sort(drawn);
  return drawn;
}

std::vector<size_t> class_sizes(std::span<const uint32_t> labels, size_t classes, Groups groups) {
  std::vector<size_t> sizes(classes);
  for (const std::vector<uint32_t>& of_group : classes_by_group(labels, groups)) {
    for (const uint32_t label : of_group) ++sizes[label];
  }
  return sizes;
}

}  // namespace nomp::detail

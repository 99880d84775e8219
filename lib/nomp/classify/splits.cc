#include "nomp/classify/splits.h"

#include <algorithm>
#include <map>

namespace nomp::detail {

std::vector<size_t> stratified_folds(std::span<const uint32_t> labels, size_t folds, Random random) {
  std::vector<size_t> order = random.permutation(labels.size());
  std::ranges::stable_sort(order, {}, [&](size_t row) { return labels[row]; });
  std::vector<size_t> fold_of(labels.size());
  for (size_t i = 0; i < order.size(); ++i) fold_of[order[i]] = i % folds;
  return fold_of;
}

std::vector<size_t> draw_balanced(std::vector<size_t> rows, std::span<const uint32_t> labels, size_t per_class,
                                  Random random) {
  random.shuffle(rows);
  std::map<uint32_t, size_t> seen;
  std::vector<size_t> drawn;
  for (const size_t row : rows) {
    if (seen[labels[row]]++ < per_class) drawn.push_back(row);
  }
  std::ranges::sort(drawn);
  return drawn;
}

std::vector<size_t> class_sizes(std::span<const uint32_t> labels, size_t classes) {
  std::vector<size_t> sizes(classes);
  for (const uint32_t label : labels) ++sizes[label];
  return sizes;
}

}  // namespace nomp::detail

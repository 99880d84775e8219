#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nomp/base/random.h"

namespace nomp::detail {

/// Names the first row of each row's group, such as the copies of one picture or all pictures of one patient. No split
/// may divide a group. It is empty if each row is alone.
using Groups = std::span<const size_t>;

/// Returns the groups of only these `rows`, which are numbered by their place in that list.
std::vector<size_t> groups_among(Groups groups, std::span<const size_t> rows);

/// Returns a fold for each row, such that the groups that have each class are spread evenly over the folds.
std::vector<size_t> stratified_folds(std::span<const uint32_t> labels, size_t folds, Random random, Groups groups = {});

/// Draws from `rows` as many of each class as `wanted` says, and returns them in ascending order.
std::vector<size_t> draw_by_class(std::vector<size_t> rows, std::span<const uint32_t> labels,
                                  std::vector<size_t> wanted, Random random);

/// Counts the rows of each class. With `groups`, it counts the groups that have the class instead.
std::vector<size_t> class_sizes(std::span<const uint32_t> labels, size_t classes, Groups groups = {});

}  // namespace nomp::detail

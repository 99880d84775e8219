#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nomp/base/random.h"

namespace nomp::detail {

/// For each row, the first row of its group: the copies of one picture, or all pictures of one patient. No split may
/// part a group. Empty if each row is alone.
using Groups = std::span<const size_t>;

/// The same among some `rows`, counted as they stand in that list.
std::vector<size_t> groups_among(Groups groups, std::span<const size_t> rows);

/// A fold for each row, such that the groups that have each class are spread evenly over the folds.
std::vector<size_t> stratified_folds(std::span<const uint32_t> labels, size_t folds, Random random, Groups groups = {});

/// Of `rows`, as many from each class as `wanted` has for it, ascending.
std::vector<size_t> draw_by_class(std::vector<size_t> rows, std::span<const uint32_t> labels,
                                  std::vector<size_t> wanted, Random random);

/// The rows of each class; or with `groups`, the groups that have it.
std::vector<size_t> class_sizes(std::span<const uint32_t> labels, size_t classes, Groups groups = {});

}  // namespace nomp::detail

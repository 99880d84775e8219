#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nomp/base/random.h"

namespace nomp::detail {

/// A fold for each row, such that every class is spread evenly over the folds.
std::vector<size_t> stratified_folds(std::span<const uint32_t> labels, size_t folds, Random random);

/// `per_class` of `rows` from each class, ascending.
std::vector<size_t> draw_balanced(std::vector<size_t> rows, std::span<const uint32_t> labels, size_t per_class,
                                  Random random);

std::vector<size_t> class_sizes(std::span<const uint32_t> labels, size_t classes);

}  // namespace nomp::detail

#pragma once

#include <cstddef>
#include <functional>

namespace nomp::detail {

/// The part of a block's work that has to wait for the blocks before it.
using InOrder = std::function<void()>;

/// Calls begin(first, size) for consecutive blocks that cover [0, count), and then what it returned, for one block
/// after another. Up to `at_once` blocks are under way. If several throw, the exception is that of the earliest.
void parallel_in_order(size_t count, size_t block, size_t at_once, const std::function<InOrder(size_t, size_t)>& begin);

}  // namespace nomp::detail

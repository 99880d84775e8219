// The library's only doors to TBB. Callers cut work into blocks whose shapes follow from the problem alone, which
// keeps results the same at any thread count.
#pragma once

#include <cstddef>
#include <functional>

namespace nomp::detail {

/// Calls body(i) for every i below `count`.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

/// Calls body(first, size) for consecutive blocks that cover [0, count).
void parallel_blocks(size_t count, size_t block, const std::function<void(size_t, size_t)>& body);

/// Runs `work` with this many threads; 0 means as many as the caller has.
void with_threads(size_t threads, const std::function<void()>& work);

size_t thread_count();

}  // namespace nomp::detail

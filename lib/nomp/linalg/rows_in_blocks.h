#pragma once

#include <functional>

#include "nomp/matrix.h"

namespace nomp::detail {

/// A matrix of `rows` rows, of which make(first, count) gives one block at a time, on up to `at_once` threads.
///
/// Blocks are appended as soon as those before them are, while later ones are still being made. Joining them all at the
/// end would take one thread as long as a GPU takes to make them.
SparseMatrix make_in_blocks(size_t rows, size_t cols, size_t block, size_t at_once,
                            const std::function<SparseMatrix(size_t, size_t)>& make);

}  // namespace nomp::detail

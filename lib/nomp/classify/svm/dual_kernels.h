// These kernels apply a row to several SVMs, one in each lane. The weights are aligned, and hold kBatchSize values for
// each column in turn. A lane's results do not depend on the others.
#pragma once

#include <array>
#include <cstddef>

#include "nomp/matrix.h"

namespace nomp::detail {

inline constexpr size_t kBatchSize = 8;
using BatchValues = std::array<float, kBatchSize>;

/// Returns wᵀx for each SVM.
BatchValues score_row(SparseRow row, const float* weights);

/// Adds step × x to each SVM's weights.
void add_row(SparseRow row, const BatchValues& steps, float* weights);

}  // namespace nomp::detail

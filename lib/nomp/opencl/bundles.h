// How a device stores sparse atoms. Its product with them is bound by the loads of the signals, so atoms whose nonzeros
// lie alike form a bundle, and one load serves them all.
#pragma once

#include <array>
#include <vector>

#include "nomp/base/buffer.h"
#include "nomp/matrix.h"
#include "nomp/opencl/shapes.h"

namespace nomp::detail::opencl {

struct Bundles {
  /// A few of the dimensions in which a bundle has any nonzero, as kernels/sparse_product.cl declares them. An atom
  /// that has none there gets a zero, which changes no sum. So do all atoms in a step that is left over.
  struct Steps {
    std::array<int32_t, 4> dimensions;
    std::array<std::array<float, kBundle>, kSteps> weights;
  };

  explicit Bundles(const SparseMatrix& atoms);

  /// The atoms of each bundle in turn. Those beyond the last stand for the padding of a row of products.
  std::vector<int32_t> members;
  /// A run has one bundle's steps within one block of dimensions. Runs go by bundle, and then by block.
  std::vector<int32_t> run_starts;
  /// Zeros follow the last run, since the kernel reads ahead.
  Buffer<Steps> steps;
};

size_t count_blocks(size_t dimension);

}  // namespace nomp::detail::opencl

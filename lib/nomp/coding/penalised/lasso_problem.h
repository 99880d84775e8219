#pragma once

#include <span>

#include "nomp/coding/penalised/lasso.h"

namespace nomp::detail {

/// What the signals of one encoder share.
struct LassoProblem {
  LassoProblem(const Dictionary& dictionary, const LassoOptions& given);

  /// Returns the Gram matrix of the unit atoms, with rows of `padded_size` values.
  Buffer<float> gram() const;
  /// Computes part of the Gram matrix, with the same bits: the given `rows` and `columns`, and a last row for `signal`
  /// unless that is empty. Returns the padded length of a row.
  size_t products(std::span<const uint32_t> rows, std::span<const float> signal, std::span<const uint32_t> columns,
                  Buffer<float>& out) const;

  LassoOptions options;
  const Vectors* atoms;
  /// An atom that is zero has an inverse length of zero.
  std::vector<double> inverse_lengths;
  double longest = 0;
  size_t padded_size;
  /// The atoms at unit length, and then zeros up to the padded size.
  std::unique_ptr<Dictionary> unit;
};

}  // namespace nomp::detail

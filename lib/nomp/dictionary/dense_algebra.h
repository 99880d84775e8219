// Whole dense matrices through the kernels that code signals, which are several times as fast as portable Eigen.
#pragma once

#include "nomp/coding/encoder.h"
#include "nomp/linalg/transpose.h"

namespace nomp::detail {

/// A Bᵀ: each row of `left` with each row of `right`.
Matrix row_products(const Matrix& left, const Matrix& right);
/// Aᵀ B: each column of `left` with each column of `right`.
Matrix column_products(const Matrix& left, const Matrix& right);

/// Like encode_all, for codes that have few zeros.
Matrix encode_to_matrix(const Dictionary& dictionary, const Encoder& encoder, const Matrix& signals);

}  // namespace nomp::detail

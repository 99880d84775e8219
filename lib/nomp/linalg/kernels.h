// Vector kernels, compiled for each instruction set and chosen at run time.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace nomp::detail {

/// Rows given to dot_products are padded with zeros to a multiple of this.
inline constexpr size_t kDotStep = 8;

/// out[i] = vector · rows[i]. Equal rows give equal bits, wherever they stand in the list.
void dot_products(const float* vector, std::span<const float* const> rows, size_t padded_size, float* out);

/// Returns the most roundings that any one product goes through in a sum of dot_products.
size_t dot_roundings(size_t padded_size);

/// maxima = max(maxima, v) and sums += v, where v is the positive part of factor × values.
void pool_positive(std::span<const float> values, float factor, float* maxima, float* sums);

/// Returns the value at index `rank` if they were sorted in descending order. It overwrites `scratch`.
float ranked_value(std::span<const float> values, size_t rank, std::vector<float>& scratch);

}  // namespace nomp::detail

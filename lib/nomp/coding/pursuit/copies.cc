#include "nomp/coding/pursuit/copies.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "nomp/linalg/transpose.h"

namespace nomp::detail {

Vectors rescaled(const Vectors& rows, std::span<const double> factors) {
  if (!rows.is_sparse()) {
    Matrix copy(factors.size(), rows.cols());
    for (size_t i = 0; i < rows.rows(); ++i) scale_into(rows.values(i), factors[i], copy.row(i).data());
    return Vectors(std::move(copy));
  }
  SparseMatrix copy = rows.sparse();
  for (size_t i = 0; i < rows.rows(); ++i) scale_into(rows.values(i), factors[i], copy.values.data() + copy.starts[i]);
  copy.starts.resize(factors.size() + 1, copy.values.size());
  return Vectors(std::move(copy));
}

Vectors selected(const Vectors& rows, std::span<const uint32_t> indices) {
  if (!rows.is_sparse()) {
    Matrix copy(indices.size(), rows.cols());
    for (size_t i = 0; i < indices.size(); ++i) std::ranges::copy(rows.values(indices[i]), copy.row(i).begin());
    return Vectors(std::move(copy));
  }
  SparseMatrix copy{.cols = rows.cols()};
  for (const uint32_t index : indices) copy.append(rows.sparse().row(index));
  return Vectors(std::move(copy));
}

Vectors transposed(const Vectors& rows) {
  if (!rows.is_sparse()) return Vectors(transpose_of(rows.dense()));
  const SparseMatrix& from = rows.sparse();
  SparseMatrix to{from.rows(), std::vector<size_t>(from.cols + 1), from.indices, from.values};
  for (const uint32_t column : from.indices) ++to.starts[column + 1];
  std::partial_sum(to.starts.begin(), to.starts.end(), to.starts.begin());
  std::vector<size_t> next = to.starts;
  for (size_t i = 0; i < from.rows(); ++i) {
    for (size_t at = from.starts[i]; at < from.starts[i + 1]; ++at) {
      const size_t place = next[from.indices[at]]++;
      to.indices[place] = static_cast<uint32_t>(i);
      to.values[place] = from.values[at];
    }
  }
  return Vectors(std::move(to));
}

}  // namespace nomp::detail

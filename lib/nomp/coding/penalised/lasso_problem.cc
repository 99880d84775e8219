#include "nomp/coding/penalised/lasso_problem.h"

#include <algorithm>

#include "nomp/base/parallel.h"
#include "nomp/coding/penalised/lasso_kernels.h"
#include "nomp/coding/pursuit/copies.h"

namespace nomp::detail {

LassoProblem::LassoProblem(const Dictionary& dictionary, const LassoOptions& given)
    : options(given),
      atoms(&dictionary.atoms()),
      inverse_lengths(inverse_lengths_of(*atoms)),
      padded_size(round_up(atoms->rows(), kBuckets)) {
  std::vector<double> factors = inverse_lengths;
  factors.resize(padded_size);
  unit = std::make_unique<Dictionary>(rescaled(*atoms, factors));
  for (const double inverse : inverse_lengths) longest = inverse > 0 ? std::max(longest, 1 / inverse) : longest;
}

Buffer<float> LassoProblem::gram() const {
  Buffer<float> rows(atoms->rows() * padded_size);
  parallel_blocks(atoms->rows(), Batch::kSize, [&](size_t first, size_t count) {
    Batch batch(*unit);
    unpack(unit->atoms(), first, count, batch.refill());
    std::ranges::copy(batch.correlations().values(), &rows[first * padded_size]);
  });
  return rows;
}

size_t LassoProblem::products(std::span<const uint32_t> rows, std::span<const float> signal,
                              std::span<const uint32_t> columns, Buffer<float>& out) const {
  Matrix left(rows.size() + (signal.empty() ? 0 : 1), atoms->cols());
  for (size_t i = 0; i < rows.size(); ++i) unit->atoms().add_row(rows[i], 1, left.row(i));
  if (!signal.empty()) std::ranges::copy(signal, left.row(rows.size()).begin());
  Matrix found;
  Dictionary(selected(unit->atoms(), columns)).correlate(left, found);
  const size_t stride = round_up(columns.size(), kBuckets);
  out.make_room(left.rows() * stride);
  for (size_t i = 0; i < left.rows(); ++i) std::ranges::copy(found.row(i), &out[i * stride]);
  return stride;
}

}  // namespace nomp::detail

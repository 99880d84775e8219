#include "nomp/dictionary/dense_algebra.h"

#include <algorithm>

#include "nomp/base/check.h"
#include "nomp/base/parallel.h"

namespace nomp::detail {
namespace {

/// Writes a batch's codes over zeros, from row `first` on.
class MatrixSink final : public CodeSink {
 public:
  MatrixSink(Matrix& codes, size_t first) : codes_(&codes), first_(first) {}

  void put(size_t row, SparseRow code) override {
    for (size_t i = 0; i < code.size(); ++i) (*codes_)(first_ + row, code.indices[i]) = code.values[i];
  }
  void put(size_t row, std::span<const float> code) override {
    std::ranges::copy(code, codes_->row(first_ + row).begin());
  }

 private:
  Matrix* codes_;
  size_t first_;
};

}  // namespace

Matrix row_products(const Matrix& left, const Matrix& right) {
  invariant(left.cols() == right.cols());
  const Panels<float> panels(right.values().data(), right.rows(), right.cols());
  Matrix products(left.rows(), right.rows());
  parallel_blocks(left.rows(), Batch::kSize, [&](size_t first, size_t count) {
    panels.multiply(left.row(first).data(), count, products.row(first).data(), products.cols());
  });
  return products;
}

Matrix column_products(const Matrix& left, const Matrix& right) {
  return row_products(transpose_of(left), transpose_of(right));
}

Matrix encode_to_matrix(const Dictionary& dictionary, const Encoder& encoder, const Matrix& signals) {
  Matrix codes(signals.rows(), dictionary.size());
  encoder.expect(signals.rows());
  parallel_blocks(signals.rows(), Batch::kSize, [&](size_t first, size_t count) {
    Batch batch(dictionary);
    unpack(signals, first, count, batch.refill());
    MatrixSink sink(codes, first);
    encoder.encode(batch, sink);
  });
  return codes;
}

}  // namespace nomp::detail

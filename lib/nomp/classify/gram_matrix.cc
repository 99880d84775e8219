#include "nomp/classify/gram_matrix.h"

#include <algorithm>

#include "nomp/base/device.h"
#include "nomp/base/parallel.h"

namespace nomp::detail {
namespace {

/// Sums go a slice at a time, so that a panel stays in the L1 cache.
constexpr size_t kSlice = 224;
/// Results for which a vector's nonzeros are listed once.
constexpr size_t kBand = 512;
constexpr size_t kBlock = 128;

Matrix part_of(const Matrix& whole, size_t first_row, size_t rows, size_t first_col, size_t cols) {
  Matrix part(rows, cols);
  for (size_t i = 0; i < rows; ++i) std::copy_n(&whole.row(first_row + i)[first_col], cols, part.row(i).begin());
  return part;
}

/// Adds the products of `count` vectors with a band's `width` rows to `sums`, from (first_row, first_col) on.
void add_products(const Panels<float>& band, size_t width, const float* vectors, size_t count, Matrix& sums,
                  size_t first_row, size_t first_col) {
  thread_local Matrix products;
  products.reshape(count, width);
  band.multiply(vectors, count, products.values().data(), width);
  for (size_t i = 0; i < count; ++i) {
    float* sum = &sums(first_row + i, first_col);
    std::transform(sum, sum + width, products.row(i).begin(), sum, std::plus());
  }
}

Matrix all_products(size_t rows, size_t cols, const GramMatrix::Reader& read) {
  Matrix gram(rows, rows);
  std::vector<Panels<float>> bands(divide_up(rows, kBand));
  for (size_t first_col = 0; first_col < cols; first_col += kSlice) {
    Matrix slice(rows, std::min(kSlice, cols - first_col));
    parallel_blocks(rows, kBand, [&](size_t first, size_t count) {
      for (size_t row = first; row < first + count; ++row) read(row, first_col, slice.row(row));
      bands[first / kBand] = Panels<float>(slice.row(first).data(), count, slice.cols());
    });
    parallel_blocks(rows, kBlock, [&](size_t first, size_t count) {
      for (size_t start = 0; start <= first; start += kBand) {
        add_products(bands[start / kBand], std::min(kBand, rows - start), slice.row(first).data(), count, gram, first,
                     start);
      }
    });
  }
  parallel_blocks(rows, kBlock, [&](size_t first, size_t count) {
    for (size_t col = first + 1; col < rows; ++col) {
      for (size_t row = first; row < std::min(first + count, col); ++row) gram(row, col) = gram(col, row);
    }
  });
  return gram;
}

Matrix all_products(const Device& device, size_t rows, size_t cols, const GramMatrix::Reader& read) {
  const auto sliced = device.sliced_rows(rows, true);
  sliced->add_slices(cols, kSlice, [&](size_t row, size_t first, std::span<float> values) {
    std::ranges::fill(values, 0.0F);
    read(row, first, values);
  });
  return sliced->multiply(rows, *sliced, rows);
}

}  // namespace

GramMatrix::GramMatrix(size_t rows, size_t cols, const Reader& read) : size_(rows), device_(current_device()) {
  if (device_ != nullptr) {
    sliced_ = device_->sliced_rows(rows, true);
    sliced_->add_slices(rows, kSlice,
                        [gram = std::make_shared<const Matrix>(all_products(*device_, rows, cols, read))](
                            size_t row, size_t first, std::span<float> values) {
                          std::copy_n(&gram->row(row)[first], values.size(), values.begin());
                        });
    return;
  }
  const Matrix gram = all_products(rows, cols, read);
  tiles_.resize(divide_up(rows, kBand));
  parallel_blocks(rows, kBand, [&](size_t first, size_t count) {
    for (size_t start = 0; start < rows; start += kSlice) {
      const Matrix tile = part_of(gram, first, count, start, std::min(kSlice, rows - start));
      tiles_[first / kBand].emplace_back(tile.values().data(), tile.rows(), tile.cols());
    }
  });
}

Matrix GramMatrix::multiply(const Matrix& vectors) const {
  if (sliced_) {
    const auto given = device_->sliced_rows(vectors.rows(), false);
    given->add_slices(size_, kSlice, [&](size_t row, size_t first, std::span<float> values) {
      std::copy_n(&vectors.row(row)[first], values.size(), values.begin());
    });
    return given->multiply(vectors.rows(), *sliced_, size_);
  }
  std::vector<Matrix> slices;
  for (size_t start = 0; start < size_; start += kSlice)
    slices.push_back(part_of(vectors, 0, vectors.rows(), start, std::min(kSlice, size_ - start)));
  Matrix products(vectors.rows(), size_);
  parallel_blocks(size_, kBand, [&](size_t first, size_t count) {
    for (size_t i = 0; i < slices.size(); ++i)
      add_products(tiles_[first / kBand][i], count, slices[i].values().data(), vectors.rows(), products, 0, first);
  });
  return products;
}

}  // namespace nomp::detail

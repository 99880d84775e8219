#include "nomp/classify/kernel/trapezoid.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "nomp/base/check.h"
#include "nomp/base/device.h"
#include "nomp/base/parallel.h"
#include "nomp/linalg/eigen.h"
#include "nomp/linalg/panels.h"

namespace nomp::detail {
using Eigen::Index;

Trapezoid::Trapezoid(size_t side, size_t rows)
    : side_(side), rows_(rows), strips_(width() + divide_up(rows - side, kTile)) {
  parallel_for(strips_.size(), [&](size_t strip) {
    const size_t height = std::min(kTile, (strip < width() ? side_ : rows_) - first_row(strip));
    for (size_t tile = 0; tile < std::min(strip + 1, width()); ++tile)
      strips_[strip].emplace_back(height, std::min(kTile, side_ - (tile * kTile)));
  });
}

void Trapezoid::set(const Entries& entries) {
  parallel_for(strips_.size(), [&](size_t strip) {
    for (size_t first_col = 0; Matrix & tile : strips_[strip]) {
      for (size_t i = 0, row = first_row(strip); i < tile.rows(); ++i, ++row) {
        for (size_t j = 0; j < tile.cols() && first_col + j <= row; ++j) tile(i, j) = entries(row, first_col + j);
      }
      first_col += kTile;
    }
  });
}

void Trapezoid::append(const Matrix& rows) {
  invariant(rows_ == side_);
  rows_ += rows.rows();
  for (size_t first = 0; first < rows.rows(); first += kTile) {
    std::vector<Matrix>& strip = strips_.emplace_back();
    for (size_t col = 0; col < side_; col += kTile) {
      Matrix& tile = strip.emplace_back(std::min(kTile, rows.rows() - first), std::min(kTile, side_ - col));
      for (size_t i = 0; i < tile.rows(); ++i) std::copy_n(&rows.row(first + i)[col], tile.cols(), &tile(i, 0));
    }
  }
}

void Trapezoid::add_tiles(size_t first, const std::function<const Matrix&(size_t)>& part, float sign) {
  parallel_for(width() - first, [&](size_t offset) {
    const size_t col = first + offset;
    const Panels<float> right(part(col).values().data(), part(col).rows(), part(col).cols());
    parallel_for(strips_.size() - col, [&](size_t below) {
      const Matrix& left = part(col + below);
      Matrix& sums = strips_[col + below][col];
      thread_local Matrix products;
      products.reshape(sums.rows(), sums.cols());
      right.multiply(left.values().data(), left.rows(), products.values().data(), products.cols());
      transposed(sums) += sign * transposed(products);
    });
  });
}

std::span<float> Trapezoid::row_in(size_t row, size_t tile) {
  std::vector<Matrix>& strip = strips_[padded_row(row) / kTile];
  return tile < strip.size() ? strip[tile].row(padded_row(row) % kTile) : std::span<float>();
}

void Trapezoid::add_columns(const SlicedRows& x, size_t first, size_t count, float sign) {
  // Calls `copy` with each run of `values` that lies in one tile, and with its place there.
  const auto by_tiles = [this](auto copy) {
    return [=, this](size_t row, size_t col, auto values) {
      for (size_t done = 0, size = 0; done < values.size(); done += size, col += size) {
        size = std::min(values.size() - done, kTile - (col % kTile));
        const std::span<float> stored = row_in(row, col / kTile);
        if (!stored.empty()) copy(values.subspan(done, size), &stored[col % kTile]);
      }
    };
  };
  const size_t start = first * kTile;
  x.add_products({start, rows_ - start}, x, {start, std::min(count * kTile, side_ - start)}, sign,
                 {by_tiles([](std::span<float> to, const float* from) { std::copy_n(from, to.size(), to.begin()); }),
                  by_tiles([](std::span<const float> from, float* to) { std::ranges::copy(from, to); })});
}

void Trapezoid::add_products(size_t depth, const Reader& x, const CountWork& count_work, size_t slice) {
  if (const Device* device = current_device()) {
    // Narrow bands waste little above the diagonal, and wide ones read the rows less often if those do not fit.
    constexpr size_t kBandTiles = 8;
    const auto sliced = device->sliced_rows(rows_, true);
    sliced->add_slices(depth, slice, std::cref(x));
    for (size_t first = 0; first < width(); first += kBandTiles) {
      add_columns(*sliced, first, kBandTiles, 1);
      const size_t cols = std::min(kBandTiles * kTile, side_ - (first * kTile));
      count_work(static_cast<double>(cols * ((2 * (rows_ - (first * kTile))) - cols) * depth) / 2);
    }
    return;
  }
  std::vector<Matrix> parts(strips_.size());
  for (size_t first = 0; first < depth; first += slice) {
    parallel_for(strips_.size(), [&](size_t strip) {
      Matrix& part = parts[strip];
      part.reshape(strips_[strip].front().rows(), std::min(slice, depth - first));
      for (size_t i = 0; i < part.rows(); ++i) x(first_row(strip) + i, first, part.row(i));
    });
    add_tiles(0, [&](size_t strip) -> const Matrix& { return parts[strip]; }, 1);
    count_work(static_cast<double>(side_ * ((2 * rows_) - side_) * parts.front().cols()) / 2);
  }
}

bool Trapezoid::factor(const CountWork& count_work) {
  const auto work_from = [&](size_t step) {
    const auto side = static_cast<double>(side_ - std::min(side_, step * kTile));
    return side * side * ((side / 6) + (static_cast<double>(rows_ - side_) / 2));
  };
  pin_eigen_blocking();
  // The CPU subtracts each finished column from all later ones. A device keeps the finished columns instead, and
  // subtracts them from a column when its turn comes, which is the same subtractions in the same order.
  const auto finished = current_device() != nullptr ? current_device()->sliced_rows(rows_, true) : nullptr;
  for (size_t step = 0; step < width(); ++step) {
    if (finished && step > 0) add_columns(*finished, step, 1, -1);
    const Eigen::LLT<Eigen::MatrixXf> corner(Eigen::MatrixXf(transposed(strips_[step][step]).transpose()));
    if (corner.info() != Eigen::Success) return false;
    transposed(strips_[step][step]) = corner.matrixU();
    parallel_for(strips_.size() - step - 1, [&](size_t below) {
      auto tile = transposed(strips_[step + 1 + below][step]);
      corner.matrixL().solveInPlace(tile);
    });
    if (!finished) {
      add_tiles(step + 1, [&](size_t strip) -> const Matrix& { return strips_[strip][step]; }, -1);
    } else if (step + 1 < width()) {
      finished->add_slice((step + 1) * kTile, kTile, [=, this](size_t row, std::span<float> values) {
        std::ranges::copy(row_in(row, step), values.begin());
      });
    }
    count_work(work_from(step) - work_from(step + 1));
  }
  return true;
}

Matrix Trapezoid::back_substitute(Matrix z) const {
  auto columns = transposed(z);
  const auto part = [&](size_t tile) {
    return columns.middleRows(static_cast<Index>(tile * kTile), static_cast<Index>(strips_[tile].front().rows()));
  };
  for (size_t step = width(); step-- > 0;) {
    transposed(strips_[step][step]).triangularView<Eigen::Upper>().solveInPlace(part(step));
    parallel_for(step, [&](size_t tile) { part(tile) -= transposed(strips_[step][tile]) * part(step); });
  }
  return z;
}

Matrix Trapezoid::solution() const {
  Matrix z(rows_ - side_, side_);
  for (size_t row = 0; row < z.rows(); ++row) {
    for (size_t col = 0; col < side_; ++col) z(row, col) = (*this)(side_ + row, col);
  }
  return back_substitute(std::move(z));
}

}  // namespace nomp::detail

// Matrices on a device, and the kernels that any operation needs for them.
#pragma once

#include "nomp/base/buffer.h"
#include "nomp/linalg/vectors.h"
#include "nomp/opencl/queue.h"
#include "nomp/opencl/shapes.h"

namespace nomp::detail::opencl {

/// The floats from one signal to the next, and from one row of correlations to the next.
constexpr size_t signal_stride(size_t dimension) { return round_up(dimension, kRowStep); }
constexpr size_t atom_stride(size_t atoms) { return round_up(atoms, kTile); }

/// A row-major matrix, whose rows are padded with zeros up to `stride`.
struct Rows {
  Memory memory;
  size_t count = 0;
  size_t cols = 0;
  size_t stride = 0;

  size_t row_bytes() const { return stride * sizeof(float); }
};

/// With unspecified contents. Resident rows have no memory if there is no room for them and `spare` bytes more.
Rows scratch_rows(Queue& queue, size_t count, size_t cols, size_t stride);
Rows resident_rows(Card& card, size_t count, size_t cols, size_t spare = 0);

/// Called from many threads, with a row's number and its values.
using RowVisit = std::function<void(size_t, std::span<float>)>;

/// `fill` sets all values of a row.
void upload(Queue& queue, const Rows& to, const RowVisit& fill);
void download(Queue& queue, const Rows& from, const RowVisit& take);
/// `to` gets the rows one after another, without their padding.
void download(Queue& queue, const Rows& from, float* to);
SparseMatrix download_nonzeros(Queue& queue, const Rows& from);

/// Rows [first, first + count) as dense rows, in scratch memory unless `to` is given.
Rows upload(Queue& queue, MatrixView from, size_t first, size_t count, Memory to = nullptr);
Rows upload(Queue& queue, const SparseMatrix& from, size_t first, size_t count, Memory to = nullptr);

/// Sparse rows [first, first + count) as they are, with `starts` counted from the first.
struct SparseRows {
  SparseRows(Queue& queue, const SparseMatrix& from, size_t first, size_t count);

  Memory starts;
  Memory indices;
  Memory values;
};

/// A double for each row.
Memory lengths_of(Queue& queue, const Rows& rows);
/// `out` may be `rows`.
void normalize(Queue& queue, const Rows& rows, const Memory& lengths, const Rows& out);

/// out(i, j) is the product of left row `first_left` + i and right row `first_right` + j, as one chain of
/// multiply-adds. With a `sign` of 1 or −1 it is added to what `out` holds, or subtracted.
void multiply(Queue& queue, const Rows& left, size_t first_left, const Rows& right, size_t first_right, const Rows& out,
              float sign = 0);

}  // namespace nomp::detail::opencl

#include "nomp/opencl/rows.h"

namespace nomp::detail::opencl {

Rows scratch_rows(Queue& queue, size_t count, size_t cols, size_t stride) {
  return {queue.scratch(count * stride * sizeof(float)), count, cols, stride};
}

Rows resident_rows(Card& card, size_t count, size_t cols, size_t spare) {
  return {card.hold(count * signal_stride(cols) * sizeof(float), spare), count, cols, signal_stride(cols)};
}

void upload(Queue& queue, const Rows& to, const RowVisit& fill) {
  queue.upload(to.memory, to.count, to.row_bytes(), [&](size_t first, size_t count, char* bytes) {
    for (size_t i = 0; i < count; ++i) {
      float* row = reinterpret_cast<float*>(bytes) + (i * to.stride);
      fill(first + i, {row, to.cols});
      std::fill(row + to.cols, row + to.stride, 0.0F);
    }
  });
}

void download(Queue& queue, const Rows& from, const RowVisit& take) {
  queue.download(from.memory, from.count, from.row_bytes(), [&](size_t first, size_t count, char* bytes) {
    for (size_t i = 0; i < count; ++i)
      take(first + i, {reinterpret_cast<float*>(bytes) + (i * from.stride), from.cols});
  });
}

void download(Queue& queue, const Rows& from, float* to) {
  download(queue, from,
           [&](size_t row, std::span<float> values) { std::ranges::copy(values, to + (row * from.cols)); });
}

SparseMatrix download_nonzeros(Queue& queue, const Rows& from) {
  std::vector<SparseMatrix> rows(from.count);
  download(queue, from, [&](size_t row, std::span<float> values) {
    // Gathering without a branch is several times as fast, since the zeros follow no pattern.
    thread_local std::vector<uint32_t> indices;
    indices.resize(values.size());
    size_t size = 0;
    for (uint32_t col = 0; col < values.size(); ++col) {
      const float value = values[col];
      indices[size] = col;
      values[size] = value;
      size += value != 0 ? 1 : 0;
    }
    rows[row].append(SparseRow{std::span(indices).first(size), values.first(size)});
  });
  return concatenate(std::move(rows), from.cols);
}

Rows upload(Queue& queue, MatrixView from, size_t first, size_t count, Memory to) {
  const size_t stride = signal_stride(from.cols());
  const Rows rows =
      to ? Rows{std::move(to), count, from.cols(), stride} : scratch_rows(queue, count, from.cols(), stride);
  upload(queue, rows, [&](size_t row, std::span<float> out) { std::ranges::copy(from.row(first + row), out.begin()); });
  return rows;
}

Rows upload(Queue& queue, const SparseMatrix& from, size_t first, size_t count, Memory to) {
  const size_t stride = signal_stride(from.cols);
  const Rows rows = to ? Rows{std::move(to), count, from.cols, stride} : scratch_rows(queue, count, from.cols, stride);
  const SparseRows sparse(queue, from, first, count);
  queue.launch("scatter_rows", count, sparse.starts, sparse.indices, sparse.values, rows.memory, stride);
  return rows;
}

SparseRows::SparseRows(Queue& queue, const SparseMatrix& from, size_t first, size_t count) {
  const size_t begin = from.starts[first];
  std::vector<int32_t> offsets;
  for (const size_t start : std::span(from.starts).subspan(first, count + 1))
    offsets.push_back(static_cast<int32_t>(start - begin));
  starts = queue.upload<int32_t>(offsets);
  indices = queue.upload(std::span(from.indices).subspan(begin, offsets.back()));
  values = queue.upload(std::span(from.values).subspan(begin, offsets.back()));
}

Memory lengths_of(Queue& queue, const Rows& rows) {
  Memory lengths = queue.scratch(rows.count * sizeof(double));
  queue.launch("measure_rows", divide_up(rows.count, kSummedRows), rows.memory, rows.count, rows.cols, rows.stride,
               lengths);
  return lengths;
}

void normalize(Queue& queue, const Rows& rows, const Memory& lengths, const Rows& out) {
  queue.launch("normalize_rows", rows.count, rows.memory, rows.cols, rows.stride, lengths, out.memory);
}

void multiply(Queue& queue, const Rows& left, size_t first_left, const Rows& right, size_t first_right, const Rows& out,
              float sign) {
  queue.launch("product", divide_up(out.count, kTile) * divide_up(out.stride, kTile), left.memory, first_left,
               out.count, right.memory, first_right, out.cols, left.stride, sign, out.memory, out.stride);
}

}  // namespace nomp::detail::opencl

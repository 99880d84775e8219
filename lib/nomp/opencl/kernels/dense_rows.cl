// The twins of DenseRows::multiply and DenseRows::combine, for the rows from `first` on. A work-item takes five
// vectors, and a short group of them repeats its last.

// For each slice: eight interleaved chains, and then the columns that are left over, which are not fused.
KERNEL(GROUP)
multiply_rows(global const float* restrict rows, int first, int count, int size, int stride,
              global const float* restrict vectors, int vector_count, global float* restrict out, int out_stride) {
  const int fives = (vector_count + 4) / 5, first_vector = get_group_id(0) % fives * 5;
  const size_t number = get_group_id(0) / fives * GROUP + get_local_id(0);
  if (number >= count) return;
  global const float* row = rows + number * stride;
  global const float* five[5];
  float products[5];
#pragma unroll
  for (int v = 0; v < 5; ++v)
    five[v] = vectors + (size_t)min(first_vector + v, vector_count - 1) * stride, products[v] = 0;
  for (int from = 0; from < size; from += ROW_SLICE) {
    const int to = min(from + ROW_SLICE, size);
    float8 sums[5] = {0, 0, 0, 0, 0};
    for (int i = from / 8; i < to / 8; ++i) {
      const float8 values = ((global const float8*)row)[i];
#pragma unroll
      for (int v = 0; v < 5; ++v) sums[v] = fma(((global const float8*)five[v])[i], values, sums[v]);
    }
#pragma unroll
    for (int v = 0; v < 5; ++v) {
      float total = fold(sums[v]);
      for (int i = to / 8 * 8; i < to; ++i) total += five[v][i] * row[i];
      products[v] += total;
    }
  }
#pragma unroll
  for (int v = 0; v < 5; ++v) {
    if (first_vector + v < vector_count) out[(size_t)(first_vector + v) * out_stride + first + number] = products[v];
  }
}

// One chain for each block of rows. The columns beyond the last multiple of 16 take the rows one by one, not fused.
KERNEL(GROUP)
combine_rows(global const float* restrict rows, int first, int count, int size, int stride,
             global const float* restrict coefficients, int vector_count, global float* restrict out,
             int coefficient_stride) {
  const int fives = (vector_count + 4) / 5, first_vector = get_group_id(0) % fives * 5;
  const int col = get_group_id(0) / fives * GROUP + get_local_id(0);
  if (col >= size) return;
  const bool is_fused = col < size / 16 * 16;
  global const float* five[5];
  float totals[5];
#pragma unroll
  for (int v = 0; v < 5; ++v) {
    const size_t vector = min(first_vector + v, vector_count - 1);
    five[v] = coefficients + vector * coefficient_stride + first;
    totals[v] = first == 0 || first_vector + v >= vector_count ? 0 : out[vector * stride + col];
  }
  for (int start = 0; start < count; start += ROW_BLOCK) {
    float values[ROW_BLOCK];
#pragma unroll
    for (int i = 0; i < ROW_BLOCK; ++i) values[i] = start + i < count ? rows[(size_t)(start + i) * stride + col] : 0;
#pragma unroll
    for (int v = 0; v < 5; ++v) {
      float sum = is_fused ? 0 : totals[v];
#pragma unroll
      for (int i = 0; i < ROW_BLOCK; ++i) {
        const float factor = five[v][min(start + i, count - 1)];
        sum = is_fused ? fma(factor, values[i], sum) : sum + factor * values[i];
      }
      totals[v] = is_fused ? totals[v] + sum : sum;
    }
  }
#pragma unroll
  for (int v = 0; v < 5; ++v) {
    if (first_vector + v < vector_count) out[(size_t)(first_vector + v) * stride + col] = totals[v];
  }
}

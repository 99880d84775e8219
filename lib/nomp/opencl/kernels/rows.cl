// Cutting, measuring and scaling signals: the twins of linalg/vectors.cc and network/preprocessing.cc. Unless a kernel
// takes a `count`, each group has one row. A kernel that writes a matrix sets its padding to zero.

// The sum of a row's values, or of their squares.
double sum_of(global const float* row, int size, bool squares) {
  double8 parts = 0;
  for (int first = 0; first < size / 8; first += 8) {
    // A long row is bound by the latency of its loads, so eight are under way at once.
    float8 loaded[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) loaded[i] = ((global const float8*)row)[min(first + i, size / 8 - 1)];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const double8 values = convert_double8(first + i < size / 8 ? loaded[i] : 0);
      parts += squares ? values * values : values;
    }
  }
  double total = 0;
  for (int i = size / 8 * 8; i < size; ++i) total += squares ? (double)row[i] * row[i] : row[i];
  return total + parts.s0 + parts.s1 + parts.s2 + parts.s3 + parts.s4 + parts.s5 + parts.s6 + parts.s7;
}

KERNEL(GROUP) measure_rows(global const float* rows, int count, int size, int stride, global double* lengths) {
  const size_t row = get_global_id(0);
  if (row < count) lengths[row] = sqrt(sum_of(rows + row * stride, size, true));
}

// `out` may be `rows`.
KERNEL(GROUP)
normalize_rows(global const float* rows, int size, int stride, global const double* lengths, global float* out) {
  const size_t row = get_group_id(0);
  const double factor = lengths[row] > 0 ? 1 / lengths[row] : 0;
  FOR_SHARE(i, stride) out[row * stride + i] = i < size ? (float)(rows[row * stride + i] * factor) : 0;
}

// Also subtracts the whitening's mean, which is all zeros if there is no whitening.
KERNEL(GROUP)
normalize_contrast(global float* patches, int count, int size, int stride, double epsilon, global const float* centre) {
  if (get_global_id(0) >= count) return;
  global float* patch = patches + get_global_id(0) * stride;
  const float mean = (float)(sum_of(patch, size, false) / size);
  for (int i = 0; i < size; ++i) patch[i] -= mean;
  const double norm = sqrt(sum_of(patch, size, true));
  const float scale = norm == 0 ? 1 : (float)(1 / sqrt(norm * norm / (size - 1) + epsilon));
  for (int i = 0; i < size; ++i) patch[i] = patch[i] * scale - centre[i];
}

KERNEL(GROUP) split_signs(global const float* rows, int size, int stride, global float* out, int out_stride) {
  const size_t row = get_group_id(0);
  FOR_SHARE(i, out_stride) {
    const float value = i < 2 * size ? rows[row * stride + (i < size ? i : i - size)] : 0;
    const float positive = value > 0 ? value : 0;
    out[row * out_stride + i] = i < size ? positive : positive - value;
  }
}

// The maps lie `map_stride` apart, each by row, column and channel. A patch has `side` lines of `side` positions.
KERNEL(GROUP)
cut_patches(global const float* maps, int map_stride, int width, int channels, int side, int step, int positions,
            int across, global float* out, int stride) {
  const int row = get_group_id(0), position = row % positions, line = side * channels;
  global const float* corner =
      maps + (size_t)(row / positions) * map_stride + (position / across * width + position % across) * step * channels;
  FOR_SHARE(i, stride)
  out[(size_t)row * stride + i] = i < side * line ? corner[i / line * width * channels + i % line] : 0;
}

KERNEL(GROUP)
scatter_rows(global const int* starts, global const int* indices, global const float* values, global float* out,
             int stride) {
  const size_t row = get_group_id(0);
  FOR_SHARE(i, stride) out[row * stride + i] = 0;
  BARRIER();
  const int first = starts[row];
  FOR_SHARE(i, starts[row + 1] - first) out[row * stride + indices[first + i]] = values[first + i];
}

// The list of the rows to take starts with their count.
KERNEL(GROUP) gather_rows(global const float* rows, int stride, global const int* numbers, global float* out) {
  const size_t row = get_group_id(0);
  FOR_SHARE(i, stride) out[row * stride + i] = rows[(size_t)numbers[1 + row] * stride + i];
}

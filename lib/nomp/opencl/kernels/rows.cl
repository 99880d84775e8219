// Cutting, measuring and scaling signals: the twins of linalg/vectors.cc and network/preprocessing.cc. Unless a kernel
// takes a `count`, each group has one row. A kernel that writes a matrix sets its padding to zero.

// Eight work-items share a row, and each makes one of the CPU's eight partial sums.
#define LANE (get_local_id(0) % 8)
#define FOR_LANE(i, count) for (int i = LANE; i < (count); i += 8)

// The sum of a row's values, or of their squares. The whole group calls it.
double sum_of(global const float* row, int size, bool squares, local double* parts) {
  double part = 0;
  BARRIER();
#pragma unroll 16
  FOR_LANE(i, size / 8 * 8) part += (double)row[i] * (squares ? row[i] : 1);
  parts[get_local_id(0)] = part;
  double total = 0;
  for (int i = size / 8 * 8; i < size; ++i) total += (double)row[i] * (squares ? row[i] : 1);
  BARRIER();
  for (int lane = 0; lane < 8; ++lane) total += parts[get_local_id(0) / 8 * 8 + lane];
  return total;
}

KERNEL(GROUP) measure_rows(global const float* rows, int count, int size, int stride, global double* lengths) {
  local double parts[GROUP];
  const size_t row = get_global_id(0) / 8;
  const double square = sum_of(rows + row * stride, row < count ? size : 0, true, parts);
  if (row < count && LANE == 0) lengths[row] = sqrt(square);
}

// `out` may be `rows`.
KERNEL(GROUP)
normalize_rows(global const float* rows, int size, int stride, global const double* lengths, global float* out) {
  const size_t row = get_group_id(0);
  const double factor = lengths[row] > 0 ? 1 / lengths[row] : 0;
  FOR_SHARE(i, stride) out[row * stride + i] = i < size ? (float)(rows[row * stride + i] * factor) : 0;
}

// A work-item centres one channel of one patch. `offsets` gets what is added back for its mean.
KERNEL(GROUP)
centre_channels(global float* patches, int count, int size, int stride, int channels, double weight,
                global float* offsets) {
  const size_t me = get_global_id(0);
  if (me / channels >= count) return;
  global float* patch = patches + me / channels * stride;
  double total = 0;
  for (int i = me % channels; i < size; i += channels) total += patch[i];
  const float mean = (float)(total / (size / channels));
  for (int i = me % channels; i < size; i += channels) patch[i] -= mean;
  offsets[me] = (float)(weight * (mean - MIDDLE) / SPREAD);
}

// Also subtracts the whitening's mean, which is all zeros if there is no whitening. `channels` is 0 unless the patches
// come from centre_channels.
KERNEL(GROUP)
normalize_contrast(global float* patches, int count, int size, int stride, double epsilon, int channels,
                   global const float* offsets, global const float* centre) {
  local double parts[GROUP];
  const size_t row = get_global_id(0) / 8;
  global float* patch = patches + row * stride;
  const int values = row < count ? size : 0, uncentred = channels == 0 ? values : 0;
  const float mean = (float)(sum_of(patch, uncentred, false, parts) / size);
  FOR_LANE(i, uncentred) patch[i] -= mean;
  const double norm = sqrt(sum_of(patch, values, true, parts));
  const float scale = norm == 0 ? 1 : (float)(1 / sqrt(norm * norm / (size - 1) + epsilon));
  FOR_LANE(i, values) {
    const float scaled = patch[i] * scale;
    patch[i] = (channels == 0 ? scaled : scaled + offsets[row * channels + i % channels]) - centre[i];
  }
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

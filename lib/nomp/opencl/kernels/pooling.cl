// The twins of RegionPooler and NextInput. Each result is summed by ascending position, so there are no atomics.
//
// `members` lists each region's positions and their weights, from `starts[region]` on. A row of `maxima` and `sums`
// holds the features of one region of one image.

// A group takes one region through its positions, and shares out each code. A code that the CPU has made is found in
// the last three lists (see `pursue`).
KERNEL(32)
pool_sparse(global const Entry* codes, int code_stride, int positions, int regions, int features,
            global const int* starts, global const Entry* members, global float* maxima, global float* sums,
            global const int* other_starts, global const int* other_atoms, global const float* other_values) {
  const size_t row = get_group_id(0), image = row / regions;
  maxima += row * features, sums += row * features;
  FOR_SHARE(i, features) maxima[i] = sums[i] = 0;
  for (int at = starts[row % regions]; at < starts[row % regions + 1]; ++at) {
    global const Entry* code = codes + (image * positions + members[at].index) * code_stride;
    const int slot = -1 - code->index, first = slot < 0 ? 0 : other_starts[slot];
    const int count = slot < 0 ? code->index : other_starts[slot + 1] - first;
    BARRIER();
    FOR_SHARE(i, count) {
      const float value = slot < 0 ? code[1 + i].value : other_values[first + i];
      const int feature = (slot < 0 ? code[1 + i].index : other_atoms[first + i]) + (value < 0 ? features / 2 : 0);
      const float size = members[at].value * fabs(value);
      maxima[feature] = fmax(maxima[feature], size);
      sums[feature] += size;
    }
  }
}

// A work-item takes one atom of one region.
KERNEL(GROUP)
pool_dense(global const float* codes, int atoms, int stride, int positions, int regions, int features,
           global const int* starts, global const Entry* members, global float* maxima, global float* sums) {
  const size_t row = get_global_id(0) / stride, image = row / regions;
  const int atom = get_global_id(0) % stride;
  if (atom >= atoms) return;
  float2 maximum = 0, sum = 0;
#pragma unroll 4
  for (int at = starts[row % regions]; at < starts[row % regions + 1]; ++at) {
    const float value = codes[(image * positions + members[at].index) * stride + atom] * members[at].value;
    const float2 sizes = (float2)(value > 0 ? value : 0, value < 0 ? -value : 0);
    maximum = fmax(maximum, sizes);
    sum += sizes;
  }
  const size_t to = row * features + atom;
  maxima[to] = maximum.x, sums[to] = sum.x;
  if (features > atoms) maxima[to + atoms] = maximum.y, sums[to + atoms] = sum.y;
}

// A group makes one position of the next layer's input, from a square of `side` positions. `share` is 0 for their
// maximum, and otherwise the weight of each in their mean.
KERNEL(GROUP)
pool_squares(global const float* correlations, int atoms, int stride, global const float* thresholds, int height,
             int width, int side, int step, float share, int out_height, int out_width, int features,
             global float* out) {
  const int square = get_group_id(0), image = square / (out_height * out_width);
  const size_t corner =
      ((size_t)image * height + square / out_width % out_height * step) * width + square % out_width * step;
  FOR_SHARE(feature, features) {
    float pooled = 0;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const size_t position = corner + y * width + x;
        const float correlation = correlations[position * stride + (feature < atoms ? feature : feature - atoms)];
        // No threshold is negative, so the other half of a split code needs no setting to zero.
        const float excess = (feature < atoms ? correlation : -correlation) - thresholds[position];
        if (excess > 0) pooled = share == 0 ? fmax(pooled, excess) : pooled + share * excess;
      }
    }
    out[(size_t)square * features + feature] = pooled;
  }
}

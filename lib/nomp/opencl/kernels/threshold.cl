// The twin of coding/threshold.cc, and of the threshold between layers in network/pooling.cc. Each group has one row.

// The relative threshold needs the signals' `lengths`.
KERNEL(GROUP)
threshold(global const float* correlations, int stride, int rule, double alpha, global const double* lengths,
          global float* codes) {
  const size_t row = get_group_id(0);
  const float high = (float)(rule == RELATIVE_THRESHOLD ? alpha * lengths[row] : alpha);
  const float low = rule == SOFT_THRESHOLD ? -high : -FLT_MAX;
  FOR_SHARE(atom, stride) {
    const float value = correlations[row * stride + atom];
    const float raised = value < low ? low : value;
    const float shrunk = value - (high < raised ? high : raised);
    codes[row * stride + atom] = rule != HARD_THRESHOLD ? shrunk : fabs(value) <= high ? 0 : value;
  }
}

// The positive value that `rank` others of the row are ahead of, or 0 if there is none. If the code is `split`, a
// negative value counts by its size. Positive floats are in the order of their bits, so it is found a byte at a time.
KERNEL(GROUP)
ranked_values(global const float* correlations, int size, int stride, int split, int rank, global float* out) {
  local int counts[256], sixteens[16];
  global const float* row = correlations + get_group_id(0) * stride;
  uint found = 0, known = 0;
  bool exists = true;
  for (int shift = 24; shift >= 0; shift -= 8) {
    FOR_SHARE(i, 256) counts[i] = 0;
    BARRIER();
    FOR_SHARE(i, size) {
      const float value = split ? fabs(row[i]) : row[i];
      if (value > 0 && (as_uint(value) & known) == found) atomic_inc(&counts[as_uint(value) >> shift & 255]);
    }
    BARRIER();
    FOR_SHARE(i, 16) {
      int sum = 0;
      for (int j = 0; j < 16; ++j) sum += counts[16 * i + (i + j) % 16];
      sixteens[i] = sum;
    }
    BARRIER();
    int byte = 255;
    for (; byte > 15 && rank >= sixteens[byte / 16]; byte -= 16) rank -= sixteens[byte / 16];
    for (; byte >= 0 && rank >= counts[byte]; --byte) rank -= counts[byte];
    exists = exists && byte >= 0;
    found |= (uint)(byte & 255) << shift;
    known |= 255u << shift;
    BARRIER();
  }
  if (get_local_id(0) == 0) out[get_group_id(0)] = exists ? as_float(found) : 0;
}

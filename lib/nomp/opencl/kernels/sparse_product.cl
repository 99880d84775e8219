// The twin of SparseProduct::multiply: one chain for each block of dimensions, and the blocks then added in order.

// Lays a tile of 128 signals out by dimension, so that one nonzero of an atom meets them all in neighbouring floats. A
// group takes 16 dimensions of a tile. The signals beyond `count` are zero.
KERNEL(256) transpose_tiles(global const float* restrict rows, int count, int stride, global float* restrict out) {
  local float block[16][TILE + 1];
  const int me = get_local_id(0), first = get_group_id(0) % (stride / 16) * 16;
  const size_t tile = get_group_id(0) / (stride / 16);
  for (int signal = me / 16; signal < TILE; signal += 16) {
    const size_t row = tile * TILE + signal;
    block[me % 16][signal] = row < count ? rows[row * stride + first + me % 16] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = me / TILE; i < 16; i += 2) out[(tile * stride + first + i) * TILE + me % TILE] = block[i][me % TILE];
}

// The atoms come in bundles. Their entries go by bundle, then block, then atom, and `starts` says where each such run
// begins. Each 32 work-items take one bundle through a tile, four signals each.
KERNEL(SPARSE_GROUP)
sparse_product(global const float4* restrict tiles, int count, int stride, global const int* restrict starts,
               global const Entry* restrict entries, int blocks, global float* restrict out, int out_stride) {
  const int me = get_local_id(0), groups_across = out_stride / (SPARSE_GROUP / 32 * BUNDLE);
  const int bundle = get_group_id(0) % groups_across * (SPARSE_GROUP / 32) + me / 32;
  const size_t tile = get_group_id(0) / groups_across;
  global const float4* signals = tiles + tile * stride * (TILE / 4) + me % 32;
  starts += bundle * blocks * BUNDLE;

  float4 totals[BUNDLE];
#pragma unroll
  for (int atom = 0; atom < BUNDLE; ++atom) totals[atom] = 0;
  int at = *starts;
  for (int block = 0; block < blocks; ++block) {
#pragma unroll
    for (int atom = 0; atom < BUNDLE; ++atom) {
      float4 sum = 0;
      const int end = *++starts;
#pragma unroll 4
      for (; at < end; ++at) {
        const Entry entry = entries[at];
        sum = fma((float4)entry.value, signals[entry.index * (TILE / 4)], sum);
      }
      totals[atom] += sum;
    }
    // This only keeps the group together, so that it finds these blocks' part of the tile in the cache.
    if (block % 4 == 3) barrier(CLK_LOCAL_MEM_FENCE);
  }

  const size_t row = tile * TILE + me % 32 * 4;
#pragma unroll
  for (int atom = 0; atom < BUNDLE; atom += 4) {
    const float4 a = totals[atom], b = totals[atom + 1], c = totals[atom + 2], d = totals[atom + 3];
    global float4* to = (global float4*)(out + row * out_stride + bundle * BUNDLE + atom);
    if (row < count) to[0] = (float4)(a.x, b.x, c.x, d.x);
    if (row + 1 < count) to[out_stride / 4] = (float4)(a.y, b.y, c.y, d.y);
    if (row + 2 < count) to[out_stride / 4 * 2] = (float4)(a.z, b.z, c.z, d.z);
    if (row + 3 < count) to[out_stride / 4 * 3] = (float4)(a.w, b.w, c.w, d.w);
  }
}

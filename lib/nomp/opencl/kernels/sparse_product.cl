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

// See Bundles in opencl/bundles.h.
typedef struct {
  int4 dimensions;
  float4 weights[STEPS * BUNDLE / 4];
} Steps;

// Each 32 work-items take one bundle through a few tiles, with four signals of each.
KERNEL(SPARSE_GROUP)
sparse_product(global const float4* restrict tiles, int count, int stride, global const int* restrict members,
               global const int* restrict starts, global const Steps* restrict steps, int blocks,
               global float* restrict out, int out_stride) {
  const int me = get_local_id(0), groups_across = out_stride / (SPARSE_GROUP / 32 * BUNDLE);
  const int bundle = get_group_id(0) % groups_across * (SPARSE_GROUP / 32) + me / 32;
  const size_t tile = get_group_id(0) / groups_across * TILES;
  global const float4* signals = tiles + tile * stride * (TILE / 4) + me % 32;
  starts += bundle * blocks;

  float4 totals[BUNDLE * TILES];
#pragma unroll
  for (int i = 0; i < BUNDLE * TILES; ++i) totals[i] = 0;
  int at = *starts;
  int fetched = 0;
  // The dimensions are loaded one round ahead, since the loads of the signals would otherwise wait for them.
  int4 next = steps[at].dimensions;
  for (int block = 0; block < blocks; ++block) {
    const int end = *++starts;
    // This only brings the next block's steps into the cache.
    const int ahead = ((global const int*)(steps + end))[me % 32 * 8];
    float4 sums[BUNDLE * TILES];
#pragma unroll
    for (int i = 0; i < BUNDLE * TILES; ++i) sums[i] = 0;
#pragma unroll 1
    for (; at < end; ++at) {
      const Steps now = steps[at];
      const int dimensions[4] = {next.x, next.y, next.z, next.w};
      next = steps[at + 1].dimensions;
#pragma unroll
      for (int i = 0; i < STEPS * BUNDLE; ++i) {
        const float4 four = now.weights[i / 4];
        const float weight = i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
#pragma unroll
        for (int t = 0; t < TILES; ++t) {
          const float4 values = (signals + t * stride * (TILE / 4))[dimensions[i / BUNDLE] * (TILE / 4)];
          sums[i % BUNDLE * TILES + t] = fma((float4)weight, values, sums[i % BUNDLE * TILES + t]);
        }
      }
    }
#pragma unroll
    for (int i = 0; i < BUNDLE * TILES; ++i) totals[i] += sums[i];
    fetched ^= ahead;
    // This only keeps the group together, so that it finds these blocks' part of the tile in the cache.
    if (block % BLOCKS_TOGETHER == BLOCKS_TOGETHER - 1) barrier(CLK_LOCAL_MEM_FENCE);
  }
  // This never holds, but it keeps the compiler from dropping those loads.
  if (count < 0) *out = fetched;

#pragma unroll
  for (int i = 0; i < BUNDLE * TILES; ++i) {
    const size_t row = (tile + i % TILES) * TILE + me % 32 * 4;
    global float* to = out + row * out_stride + members[bundle * BUNDLE + i / TILES];
    if (row < count) to[0] = totals[i].x;
    if (row + 1 < count) to[out_stride] = totals[i].y;
    if (row + 2 < count) to[2 * out_stride] = totals[i].z;
    if (row + 3 < count) to[3 * out_stride] = totals[i].w;
  }
}

// The twin of Panels::multiply: each result is one chain of fused multiply-adds, by ascending dimension.

// out(i, j) is the product of left row `first_left` + i and right row `first_right` + j. With a `sign` of 1 or -1 it is
// added to what `out` holds, or subtracted; with 0 it replaces that. Both factors have the stride `depth`.
//
// A group makes a tile of 128 x 128 results, and each work-item 8 x 8 of them. While the group multiplies eight
// dimensions from one side of its local memory, it fetches the next eight for the other side.
KERNEL(256)
product(global const float* restrict left, int first_left, int rows, global const float* restrict right,
        int first_right, int cols, int depth, float sign, global float* restrict out, int stride) {
  // The 33rd vector keeps the transposing stores on different banks.
  local float4 lefts[2][8][33], rights[2][8][33];
  const int me = get_local_id(0), across = me % 16, down = me / 16, tiles_across = (stride + TILE - 1) / TILE;
  const int first_row = get_group_id(0) / tiles_across * TILE, first_col = get_group_id(0) % tiles_across * TILE;
  global const float4* from_left =
      (global const float4*)(left + (size_t)(first_left + min(first_row + me / 2, rows - 1)) * depth) + me % 2;
  global const float4* from_right =
      (global const float4*)(right + (size_t)(first_right + min(first_col + me / 2, cols - 1)) * depth) + me % 2;

  float8 sums[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) sums[i] = 0;
  float4 next_left = *from_left, next_right = *from_right;
  for (int step = 0; step < depth / 8; ++step) {
    const int side = step % 2;
    local float* to = (local float*)lefts[side][me % 2 * 4] + me / 2;
    to[0] = next_left.x, to[132] = next_left.y, to[264] = next_left.z, to[396] = next_left.w;
    to = (local float*)rights[side][me % 2 * 4] + me / 2;
    to[0] = next_right.x, to[132] = next_right.y, to[264] = next_right.z, to[396] = next_right.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (step + 1 < depth / 8) next_left = *(from_left += 2), next_right = *(from_right += 2);
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float4 upper = lefts[side][k][down], lower = lefts[side][k][down + 16];
      const float factors[8] = {upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w};
      const float8 others = (float8)(rights[side][k][across], rights[side][k][across + 16]);
#pragma unroll
      for (int i = 0; i < 8; ++i) sums[i] = fma((float8)factors[i], others, sums[i]);
    }
  }

#pragma unroll
  for (int i = 0; i < 16; ++i) {
    const int row = first_row + i / 8 * 64 + down * 4 + i / 2 % 4, col = first_col + i % 2 * 64 + across * 4;
    if (row >= rows || col >= stride) continue;
    const float4 four =
        select((float4)0, i % 2 == 0 ? sums[i / 2].lo : sums[i / 2].hi, col + (int4)(0, 1, 2, 3) < cols);
    global float4* to = (global float4*)(out + (size_t)row * stride + col);
    *to = sign == 0 ? four : *to + sign * four;
  }
}

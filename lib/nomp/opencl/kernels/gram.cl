// The inner products of unit atoms, which a pursuit looks up. It keeps them twice: with the CPU's bits, to decide by,
// and in 16 bits, to screen by.

// The twin of dot_products: sixteen interleaved chains.
float dot_product(global const float* one, global const float* other, int stride) {
  float16 sums = 0;
#pragma unroll 2
  for (int i = 0; i < stride / 16; ++i)
    sums = fma(((global const float16*)one)[i], ((global const float16*)other)[i], sums);
  return fold(sums.lo + sums.hi);
}

// A product from -1.024 to 1.024, in steps of 1 / 32000.
ushort to_rough(float product) { return convert_ushort_sat_rte(fma(product, 32000.0f, 32768.0f)); }

// The products of the atoms from `first` on with all atoms. A group makes 16 x 16 of them, and each work-item 2 x 2.
KERNEL(64)
dense_gram(global const float* restrict unit, int atoms, int stride, int first, int rows, global float* restrict out,
           int out_stride) {
  const int me = get_local_id(0);
  const int row = get_group_id(0) / (out_stride / 16) * 16 + me / 4 % 8 * 2;
  const int col = get_group_id(0) % (out_stride / 16) * 16 + me / 32 * 8 + me % 4 * 2;
  global const float16 *left[2], *right[2];
  float16 sums[4];
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    left[i] = (global const float16*)(unit + (size_t)min(first + row + i, atoms - 1) * stride);
    right[i] = (global const float16*)(unit + (size_t)min(col + i, atoms - 1) * stride);
    sums[i] = sums[i + 2] = 0;
  }
  for (int at = 0; at < stride / 16; ++at) {
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] = fma(left[i / 2][at], right[i % 2][at], sums[i]);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (row + i / 2 < rows) out[(size_t)(row + i / 2) * out_stride + col + i % 2] = fold(sums[i].lo + sums[i].hi);
  }
}

// Stores those rows in both tables. The products with sparse atoms still have to be `scaled` to unit atoms.
KERNEL(GROUP)
store_gram(global const float* products, int stride, int first, int scaled, global const float* inverse_lengths,
           global float* exact, global ushort* rough) {
  const size_t row = get_group_id(0);
  FOR_SHARE(atom, stride) {
    const float product = products[row * stride + atom] * (scaled ? inverse_lengths[atom] : 1);
    exact[(first + row) * stride + atom] = product;
    rough[(first + row) * stride + atom] = to_rough(product);
  }
}

// What all kernels share. The files of this folder are joined into one program, so that the check of a device tests the
// very code that later runs on it. The host defines the constants in capitals (see opencl/shapes.h).
//
// Every sum here has the order of its twin on the CPU, and a multiplication is fused with an addition only where `fma`
// is written. A matrix is row-major, and its `stride` is the number of floats from one row to the next.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define KERNEL(items) kernel __attribute__((reqd_work_group_size(items, 1, 1))) void

// Shares a loop among the work-items of a group.
#define FOR_SHARE(i, count) for (int i = get_local_id(0); i < (count); i += (int)get_local_size(0))

// A nonzero of a sparse row.
typedef struct __attribute__((aligned(8))) {
  int index;
  float value;
} Entry;

// Adds eight partial sums in the order of the CPU's vector instructions.
float fold(float8 sums) {
  const float4 four = sums.lo + sums.hi;
  const float2 two = four.lo + four.hi;
  return two.x + two.y;
}

// Finding OpenCL's devices. No library of OpenCL is linked: the same build runs where there is none.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <cstdint>
#include <string>
#include <vector>

namespace nomp::detail::opencl {

struct FoundDevice {
  /// The driver's functions.
  const cl_icd_dispatch* api;
  cl_device_id id;
  /// Its own name, and its driver's.
  std::string description;
  bool is_gpu;
  uint64_t memory;
  uint64_t most_buffer_bytes;
  uint64_t local_memory;
  /// What it lacks for giving the CPU's bits, or nothing.
  std::string obstacle;
};

/// Loads the drivers at the first call. The GPUs come first.
const std::vector<FoundDevice>& find_devices();

/// A driver's threads do not survive a fork, so a call into it from the child would hang.
bool is_forked_from_driver();
void require_no_fork();

}  // namespace nomp::detail::opencl

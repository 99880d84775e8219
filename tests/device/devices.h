#pragma once

#include <doctest/doctest.h>

#include <vector>

#include "nomp/base/device.h"
#include "nomp/opencl/opencl_device.h"

namespace nomp::detail {

/// The first OpenCL device, which is a GPU if there is one and otherwise PoCL. It has passed its check.
inline const Device& first_device() { return *open_device("opencl:0"); }

/// The same with so little memory that small problems are cut into many batches.
inline const Device& small_device() {
  static const Device& device = opencl::make_device(opencl::find_devices().at(0), 16 << 20);
  return device;
}

/// Holds a device to the CPU's result, and returns what the device did for it, which must be something.
template <class Compute>
Traffic check_same_bits(const Compute& compute, const Device& device = first_device()) {
  const Traffic before = device.traffic();
  const bool is_same = computed_on(&device, compute) == computed_on(nullptr, compute);
  CHECK(is_same);
  const Traffic after = device.traffic();
  CHECK(after.launches > before.launches);
  return {after.launches - before.launches,   after.waits - before.waits,     after.bytes_in - before.bytes_in,
          after.bytes_out - before.bytes_out, after.pursued - before.pursued, after.handed_back - before.handed_back};
}

}  // namespace nomp::detail

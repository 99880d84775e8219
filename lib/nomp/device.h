// Where the work runs. Wherever options have a `device`, it is "cpu", "gpu" for the first GPU that can be used, or one
// of the names below. Empty means the environment variable NOMP_DEVICE, or else the CPU. Every device gives the same
// bits.
#pragma once

#include <string>
#include <vector>

namespace nomp {

struct DeviceStatus {
  /// "cpu", or "opencl:0" and so on.
  std::string name;
  std::string description;
  bool is_gpu;
  /// Why it cannot be used. Empty if it can.
  std::string obstacle;
};

/// The CPU, then the GPUs, then OpenCL's other devices. Each is tried on a small problem, which takes a few seconds.
std::vector<DeviceStatus> list_devices();

}  // namespace nomp

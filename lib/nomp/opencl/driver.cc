#include "nomp/opencl/driver.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/opencl/shapes.h"

namespace nomp::detail::opencl {
namespace {

std::atomic<pid_t> process_with_drivers = 0;

void* find_function(const char* library, const char* name) {
  void* loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return loaded == nullptr ? nullptr : dlsym(loaded, name);
}

void add_platforms(void* lister, std::vector<cl_platform_id>& all) {
  const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(lister);
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS) return;
  std::vector<cl_platform_id> platforms(count);
  list(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (std::ranges::count(all, platform) == 0) all.push_back(platform);
  }
}

std::vector<cl_platform_id> find_platforms() {
  std::vector<cl_platform_id> platforms;
  add_platforms(find_function("libOpenCL.so.1", "clGetPlatformIDs"), platforms);
  // Containers get NVIDIA's driver without the vendor file that tells the loader of it, and often without a loader.
  if (void* finder = find_function("libnvidia-opencl.so.1", "clGetExtensionFunctionAddress"))
    add_platforms(reinterpret_cast<void* (*)(const char*)>(finder)("clIcdGetPlatformIDsKHR"), platforms);
  return platforms;
}

FoundDevice describe(const cl_icd_dispatch* api, cl_device_id id) {
  // Every number that is asked for here has 64 bits.
  const auto number = [&](cl_device_info which) {
    uint64_t value = 0;
    api->clGetDeviceInfo(id, which, sizeof(value), &value, nullptr);
    return value;
  };
  const auto text = [&](cl_device_info which) {
    std::array<char, 1024> value{};
    api->clGetDeviceInfo(id, which, value.size() - 1, value.data(), nullptr);
    return std::string(trim(value.data()));
  };
  FoundDevice device{
      .api = api,
      .id = id,
      .description = fmt::format("{} (driver {})", text(CL_DEVICE_NAME), text(CL_DRIVER_VERSION)),
      .is_gpu = (number(CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU,
      .memory = number(CL_DEVICE_GLOBAL_MEM_SIZE),
      .most_buffer_bytes = number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .local_memory = number(CL_DEVICE_LOCAL_MEM_SIZE),
      .obstacle = {}};
  if (number(CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
    device.obstacle = "it has no double precision";
  } else if ((number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) == 0) {
    device.obstacle = "it rounds the smallest floats to zero";
  } else if (number(CL_DEVICE_MAX_WORK_GROUP_SIZE) < kSparseGroup) {
    device.obstacle = fmt::format("it has no groups of {} work-items", kSparseGroup);
  }
  return device;
}

std::vector<FoundDevice> load_drivers() {
  process_with_drivers = getpid();
  std::vector<FoundDevice> devices;
  for (cl_platform_id platform : find_platforms()) {
    // The standard has each object of a driver begin with the address of the driver's functions.
    const cl_icd_dispatch* api = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
    cl_uint count = 0;
    if (api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl_device_id> ids(count);
    api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
    for (cl_device_id id : ids) devices.push_back(describe(api, id));
  }
  std::ranges::stable_partition(devices, &FoundDevice::is_gpu);
  return devices;
}

}  // namespace

const std::vector<FoundDevice>& find_devices() {
  static const std::vector<FoundDevice> kDevices = load_drivers();
  return kDevices;
}

bool is_forked_from_driver() { return process_with_drivers != 0 && process_with_drivers != getpid(); }

void require_no_fork() {
  if (is_forked_from_driver())
    fail("a forked process cannot use a device once its parent has: start it by the method \"spawn\", or use the CPU");
}

}  // namespace nomp::detail::opencl

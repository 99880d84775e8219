// A driver that fails or computes wrongly, made by changing one function of a real one.
#include <atomic>
#include <list>

#include "device/devices.h"
#include "nomp/coding/encoder_method.h"
#include "nomp/opencl/self_check.h"
#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

const cl_icd_dispatch& real_api() { return *opencl::find_devices().at(0).api; }

const Device& device_with(const std::function<void(cl_icd_dispatch&)>& change) {
  static auto* const kDrivers = new std::list<std::pair<cl_icd_dispatch, opencl::FoundDevice>>;
  auto& [api, found] = kDrivers->emplace_back(real_api(), opencl::find_devices().at(0));
  change(api);
  found.api = &api;
  return opencl::make_device(found, 16 << 20);
}

std::atomic<cl_int> fault = CL_SUCCESS;
/// The launch of this number does nothing.
std::atomic<int> skipped_launch = -1;

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* items,
              const size_t* group, cl_uint waits, const cl_event* events, cl_event* event) {
  if (fault != CL_SUCCESS || skipped_launch-- == 0) return fault;
  return real_api().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits, events, event);
}

TEST_CASE("device, faulty: the check notices a kernel that gives wrong results") {
  const Device& device = device_with([](cl_icd_dispatch& api) { api.clEnqueueNDRangeKernel = launch; });
  skipped_launch = 0;
  CHECK(opencl::find_disagreement(device) == "products of matrices");
  CHECK(opencl::find_disagreement(device).empty());
}

TEST_CASE("device, faulty: a full or lost device is an error that says so, and later work is right") {
  const Device& device = device_with([](cl_icd_dispatch& api) { api.clEnqueueNDRangeKernel = launch; });
  const Dictionary dictionary{Vectors(random_matrix(50, 9, 1))};
  const Matrix signals = random_matrix(2000, 9, 2);
  const auto encode = [&] { return encode_all(dictionary, *make_encoder(dictionary, {"omp"}), signals); };
  fault = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  CHECK_MENTIONS(refusal<Error>([&] { computed_on(&device, encode); }), "ran out of memory");
  fault = CL_SUCCESS;
  check_same_bits(encode, device);
  // More often than there are queues, each of which has to come back.
  fault = CL_INVALID_COMMAND_QUEUE;
  for (int i = 0; i < 6; ++i) CHECK_MENTIONS(refusal<Error>([&] { computed_on(&device, encode); }), "was lost");
  fault = CL_SUCCESS;
  check_same_bits(encode, device);
}

}  // namespace
}  // namespace nomp::detail

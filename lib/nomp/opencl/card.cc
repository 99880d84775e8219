#include "nomp/opencl/card.h"

#include <algorithm>

#include "nomp/base/buffer.h"
#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/opencl/program.h"
#include "nomp/opencl/queue.h"

namespace nomp::detail::opencl {

Card::Card(const FoundDevice& device, uint64_t most_bytes)
    : device_(device), memory_(std::min(device.memory, most_bytes)) {
  cl_int status = CL_SUCCESS;
  context_ = api().clCreateContext(nullptr, 1, &device.id, nullptr, nullptr, &status);
  check(status, "opening it");
  const std::string source = program_source();
  const char* text = source.c_str();
  program_ = api().clCreateProgramWithSource(context_, 1, &text, nullptr, &status);
  check(status, "loading the kernels");
  if (api().clBuildProgram(program_, 1, &device.id, "-cl-std=CL1.2 -w", nullptr, nullptr) == CL_SUCCESS) return;
  size_t size = 0;
  api().clGetProgramBuildInfo(program_, device.id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  api().clGetProgramBuildInfo(program_, device.id, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  fail("its driver cannot build the kernels:\n{}", log.c_str());
}

Card::~Card() = default;

void Card::check(cl_int status, std::string_view doing) const {
  if (status == CL_SUCCESS) return;
  const bool is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  fail("the device {} {} while {} (OpenCL error {}). {}A run goes on from its cache, on this device or any other.",
       device_.description, is_full ? "ran out of memory" : "failed or was lost", doing, status,
       is_full || status == CL_OUT_OF_RESOURCES ? "If other programs use it too, start again with NOMP_DEVICE_MEMORY "
                                                  "set to what they leave free, such as 4G. "
                                                : "");
}

void Card::with_queue(const std::function<void(Queue&)>& work) {
  require_no_fork();
  struct Loan {
    Card& card;
    std::unique_ptr<Queue> queue;

    ~Loan() {
      const std::lock_guard lock(card.mutex_);
      if (queue) card.idle_queues_.push_back(std::move(queue));
      --card.lent_queues_;
      card.queue_returned_.notify_one();
    }
  };
  std::unique_lock lock(mutex_);
  queue_returned_.wait(lock, [&] { return lent_queues_ < kQueues; });
  ++lent_queues_;
  Loan loan{*this, idle_queues_.empty() ? nullptr : std::move(idle_queues_.back())};
  if (loan.queue) idle_queues_.pop_back();
  lock.unlock();

  stop_if_asked();
  // A queue whose work has thrown is not lent again, since nothing is known of its commands.
  std::unique_ptr<Queue> queue = loan.queue ? std::move(loan.queue) : std::make_unique<Queue>(*this);
  work(*queue);
  queue->finish();
  loan.queue = std::move(queue);
}

size_t Card::batch_bytes() const {
  // Larger batches gain a GPU nothing. A processor's would take too long to stop on Ctrl-C.
  return std::min(queue_bytes() / 2, device_.is_gpu ? size_t{2} << 30 : size_t{16} << 20);
}

size_t Card::batch_size(size_t count, size_t bytes_each) const {
  // Nothing overlaps the first batch's upload or the last one's download, so there are many, if each still fills the
  // device.
  const size_t shared = std::max(divide_up(count, 8 * kQueues), batch_bytes() / 8 / bytes_each);
  return std::max<size_t>(1, std::min(batch_bytes() / bytes_each, shared));
}

Memory Card::allocate(size_t bytes, cl_mem_flags flags) const {
  require_no_fork();
  cl_int status = CL_SUCCESS;
  cl_mem handle = api().clCreateBuffer(context_, flags, std::max<size_t>(bytes, 1), nullptr, &status);
  check(status, "allocating memory");
  return {new Allocation{handle, bytes}, [this](const Allocation* allocation) {
            if (!is_forked_from_driver()) api().clReleaseMemObject(allocation->handle);
            delete allocation;
          }};
}

Memory Card::hold(size_t bytes, size_t spare) {
  if (bytes > device_.most_buffer_bytes || bytes + spare > resident_limit()) return nullptr;
  const Memory memory = allocate(bytes);
  resident_bytes_ += bytes;
  Memory counted(memory.get(), [this, memory](const Allocation* allocation) { resident_bytes_ -= allocation->bytes; });
  while (resident_bytes_ + spare > resident_limit()) {
    if (!evict()) return nullptr;
  }
  return counted;
}

void Card::count(uint64_t Traffic::* which, uint64_t more) {
  const std::lock_guard lock(mutex_);
  traffic_.*which += more;
}

Traffic Card::traffic() const {
  const std::lock_guard lock(mutex_);
  return traffic_;
}

}  // namespace nomp::detail::opencl

#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "nomp/base/device.h"
#include "nomp/opencl/driver.h"

namespace nomp::detail::opencl {

class Queue;

struct Allocation {
  cl_mem handle;
  size_t bytes;
};

/// A buffer on the device, which is released with its last owner.
using Memory = std::shared_ptr<const Allocation>;

/// The one owner of a device's program, memory and queues. It lasts as long as the process, and any thread may call it.
///
/// Half of the memory is for what stays resident, such as dictionaries. Each queue has a tenth for its batches, and the
/// rest is left to the driver.
class Card {
 public:
  /// While one queue's thread copies or waits, the kernels of the others keep the device busy.
  static constexpr size_t kQueues = 4;
  /// The threads to give one operation. Those beyond the queues prepare their next batch, or put away their last.
  static constexpr size_t kWorkers = kQueues + 2;

  /// Builds the kernels. It counts on no more than `most_bytes` of the device's memory.
  Card(const FoundDevice& device, uint64_t most_bytes);
  ~Card();

  const FoundDevice& device() const { return device_; }
  const cl_icd_dispatch& api() const { return *device_.api; }
  cl_context context() const { return context_; }
  cl_program program() const { return program_; }

  /// Throws an Error that says what the user can do, unless `status` is a success.
  void check(cl_int status, std::string_view doing) const;

  /// Waits for a free queue and lends it to `work`, whose commands have finished when this returns. `work` must not ask
  /// for a second queue.
  void with_queue(const std::function<void(Queue&)>& work);

  /// The most that one queue may take, and what it should take if its work can be cut.
  size_t queue_bytes() const { return std::min(memory_ / 10, device_.most_buffer_bytes); }
  size_t batch_bytes() const;
  /// How many of `count` items to take in one batch, so that they fit and all queues have work.
  size_t batch_size(size_t count, size_t bytes_each) const;

  Memory allocate(size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;
  /// Resident memory, or null if there is no room for it and `spare` bytes more.
  Memory hold(size_t bytes, size_t spare = 0);
  size_t resident_limit() const { return memory_ / 2; }
  /// Releases something resident that is only kept in case it is needed again. False if there is nothing of the kind.
  std::function<bool()> evict = [] { return false; };

  /// Adds to one of the counts.
  void count(uint64_t Traffic::* which, uint64_t more);
  Traffic traffic() const;

 private:
  const FoundDevice& device_;
  uint64_t memory_;
  cl_context context_ = nullptr;
  cl_program program_ = nullptr;
  std::atomic<size_t> resident_bytes_ = 0;

  /// Guards all below.
  mutable std::mutex mutex_;
  std::condition_variable queue_returned_;
  std::vector<std::unique_ptr<Queue>> idle_queues_;
  size_t lent_queues_ = 0;
  Traffic traffic_;
};

}  // namespace nomp::detail::opencl

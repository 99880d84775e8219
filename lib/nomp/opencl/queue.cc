#include "nomp/opencl/queue.h"

#include <array>

#include "nomp/base/buffer.h"
#include "nomp/base/parallel.h"

namespace nomp::detail::opencl {
namespace {

constexpr size_t kStagingBytes = 32 << 20;
/// The host fills one piece of an upload while the device copies another.
constexpr size_t kUploadBytes = kStagingBytes / 4;
constexpr size_t kBytesPerTask = 256 << 10;

void share_out(size_t first, size_t count, size_t row_bytes, char* rows, const Queue::Piece& piece) {
  parallel_blocks(count, divide_up(kBytesPerTask, row_bytes),
                  [&](size_t done, size_t size) { piece(first + done, size, rows + (done * row_bytes)); });
}

}  // namespace

Queue::Queue(Card& card) : card_(card) {
  cl_int status = CL_SUCCESS;
  handle_ = card.api().clCreateCommandQueue(card.context(), card.device().id, 0, &status);
  card.check(status, "making a queue");
}

Queue::~Queue() {
  release_staging();
  for (const auto& [name, kernel] : kernels_) card_.api().clReleaseKernel(kernel.handle);
  card_.api().clReleaseCommandQueue(handle_);
}

void Queue::release_staging() {
  if (staged_ != nullptr) card_.api().clEnqueueUnmapMemObject(handle_, staging_->handle, staged_, 0, nullptr, nullptr);
  card_.api().clFinish(handle_);
  staged_ = nullptr;
  staging_.reset();
}

Memory Queue::scratch(size_t bytes) {
  const auto is_free = [](const Memory& memory) { return memory.use_count() == 1; };
  // The list is in order of size.
  auto place = std::ranges::lower_bound(scratch_, bytes, {}, &Allocation::bytes);
  const auto fitting = std::find_if(place, scratch_.end(), is_free);
  if (fitting != scratch_.end() && (*fitting)->bytes <= std::max(2 * bytes, card_.batch_bytes() / 16)) return *fitting;

  size_t total = bytes;
  for (const Memory& memory : scratch_) total += memory->bytes;
  if (total > std::min(card_.queue_bytes(), 4 * card_.batch_bytes())) {
    finish();
    std::erase_if(scratch_, is_free);
    place = std::ranges::lower_bound(scratch_, bytes, {}, &Allocation::bytes);
  }
  return *scratch_.insert(place, card_.allocate(bytes));
}

char* Queue::stage(size_t bytes) {
  if (staged_ == nullptr || staging_->bytes < bytes) {
    release_staging();
    staging_ = card_.allocate(std::max(bytes, kStagingBytes), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    cl_int status = CL_SUCCESS;
    staged_ = static_cast<char*>(card_.api().clEnqueueMapBuffer(handle_, staging_->handle, CL_TRUE,
                                                                CL_MAP_READ | CL_MAP_WRITE, 0, staging_->bytes, 0,
                                                                nullptr, nullptr, &status));
    card_.check(status, "locking memory of the host");
    staged_bytes_ = 0;
  }
  if (staged_bytes_ + bytes > staging_->bytes) finish();
  char* start = staged_ + staged_bytes_;
  staged_bytes_ += round_up(bytes, 64);
  return start;
}

void Queue::upload(const Memory& to, size_t rows, size_t row_bytes, const Piece& fill) {
  for (size_t first = 0, count = 0; first < rows; first += count) {
    count = std::clamp<size_t>(kUploadBytes / row_bytes, 1, rows - first);
    char* staged = stage(count * row_bytes);
    share_out(first, count, row_bytes, staged, fill);
    is_busy_ = true;
    card_.check(card_.api().clEnqueueWriteBuffer(handle_, to->handle, CL_FALSE, first * row_bytes, count * row_bytes,
                                                 staged, 0, nullptr, nullptr),
                "copying to it");
    card_.api().clFlush(handle_);
  }
  card_.count(&Traffic::bytes_in, rows * row_bytes);
}

void Queue::download(const Memory& from, size_t rows, size_t row_bytes, const Piece& take) {
  for (size_t first = 0, count = 0; first < rows; first += count) {
    count = std::clamp<size_t>(kStagingBytes / row_bytes, 1, rows - first);
    // The commands run in order, so the uploads have read the staging memory by the time this overwrites it.
    staged_bytes_ = 0;
    char* staged = stage(count * row_bytes);
    is_busy_ = true;
    card_.check(card_.api().clEnqueueReadBuffer(handle_, from->handle, CL_FALSE, first * row_bytes, count * row_bytes,
                                                staged, 0, nullptr, nullptr),
                "copying from it");
    finish();
    share_out(first, count, row_bytes, staged, take);
  }
  card_.count(&Traffic::bytes_out, rows * row_bytes);
}

void Queue::finish() {
  if (is_busy_) {
    card_.check(card_.api().clFinish(handle_), "running its kernels");
    card_.count(&Traffic::waits, 1);
  }
  is_busy_ = false;
  staged_bytes_ = 0;
}

const Queue::Kernel& Queue::find_kernel(const char* name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  cl_int status = CL_SUCCESS;
  cl_kernel handle = card_.api().clCreateKernel(card_.program(), name, &status);
  card_.check(status, "finding a kernel");
  std::array<size_t, 3> group{};
  card_.check(card_.api().clGetKernelWorkGroupInfo(handle, card_.device().id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                                   sizeof(group), group.data(), nullptr),
              "finding a kernel");
  return kernels_[name] = {handle, group.front()};
}

void Queue::set_bytes(const Kernel& kernel, cl_uint index, size_t size, const void* value) {
  card_.check(card_.api().clSetKernelArg(kernel.handle, index, size, value), "setting a kernel's arguments");
}

void Queue::enqueue(const Kernel& kernel, const char* name, Groups groups) {
  stop_if_asked();
  const size_t size = groups.size > 0 ? groups.size : kernel.group_size;
  const size_t items = groups.count * size;
  is_busy_ = true;
  const cl_int status =
      card_.api().clEnqueueNDRangeKernel(handle_, kernel.handle, 1, nullptr, &items, &size, 0, nullptr, nullptr);
  if (status != CL_SUCCESS) card_.check(status, std::string("starting the kernel ") + name);
  card_.count(&Traffic::launches, 1);
}

}  // namespace nomp::detail::opencl

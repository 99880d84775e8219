#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <type_traits>

#include "nomp/opencl/card.h"

namespace nomp::detail::opencl {

/// A kernel's argument that asks for so much local memory.
struct Local {
  size_t bytes;
};

/// The work-items of a launch. A size of 0 is the one that the kernel declares.
struct Groups {
  Groups(size_t its_count, size_t its_size = 0) : count(its_count), size(its_size) {}

  size_t count;
  size_t size;
};

/// Commands that a device carries out in order, with scratch memory for them. One thread uses it at a time.
///
/// All copies go through page-locked memory of the host, which is five times as fast as plain memory and lets them
/// overlap kernels. Only `download` and `finish` are sure to wait for the device.
class Queue {
 public:
  /// Called with rows [first, first + count) of a copy, which lie one after another.
  using Piece = std::function<void(size_t first, size_t count, char* rows)>;

  explicit Queue(Card& card);
  Queue(const Queue&) = delete;
  ~Queue();

  Card& card() const { return card_; }

  /// Memory with unspecified contents. Once it has no owner, later commands get it again.
  Memory scratch(size_t bytes);

  /// `fill` is called from many threads.
  void upload(const Memory& to, size_t rows, size_t row_bytes, const Piece& fill);
  template <class T>
  Memory upload(std::span<const T> values, Memory to = nullptr) {
    if (!to) to = scratch(values.size_bytes());
    upload(to, values.size(), sizeof(T),
           [&](size_t first, size_t count, char* out) { std::memcpy(out, &values[first], count * sizeof(T)); });
    return to;
  }

  /// `take` is called from many threads.
  void download(const Memory& from, size_t rows, size_t row_bytes, const Piece& take);

  /// Runs a kernel. Integers and enums become `int`.
  template <class... Arguments>
  void launch(const char* name, Groups groups, const Arguments&... arguments) {
    if (groups.count == 0) return;
    const Kernel& kernel = find_kernel(name);
    cl_uint index = 0;
    (set_argument(kernel, index++, arguments), ...);
    enqueue(kernel, name, groups);
  }

  void finish();

 private:
  struct Kernel {
    cl_kernel handle;
    size_t group_size;
  };

  template <class T>
  void set_argument(const Kernel& kernel, cl_uint index, const T& value) {
    if constexpr (std::is_same_v<T, Memory>) {
      set_bytes(kernel, index, sizeof(cl_mem), value ? &value->handle : nullptr);
    } else if constexpr (std::is_same_v<T, Local>) {
      set_bytes(kernel, index, value.bytes, nullptr);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      const auto number = static_cast<cl_int>(value);
      set_bytes(kernel, index, sizeof(number), &number);
    } else {
      set_bytes(kernel, index, sizeof(value), &value);
    }
  }
  void set_bytes(const Kernel& kernel, cl_uint index, size_t size, const void* value);
  const Kernel& find_kernel(const char* name);
  void enqueue(const Kernel& kernel, const char* name, Groups groups);
  /// A stretch of the staging memory that no earlier copy still reads.
  char* stage(size_t bytes);
  void release_staging();

  Card& card_;
  cl_command_queue handle_;
  std::map<std::string_view, Kernel> kernels_;
  std::vector<Memory> scratch_;
  Memory staging_;
  char* staged_ = nullptr;
  size_t staged_bytes_ = 0;
  bool is_busy_ = false;
};

}  // namespace nomp::detail::opencl

#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace nomp::detail {

/// Zeroed memory aligned to a cache line, on huge pages if it is large. Release with std::free.
void* allocate_aligned(size_t bytes);

/// A fixed array for kernels: aligned, so that no vector load straddles two cache lines, and on huge pages, so that
/// jumping between rows of a Gram matrix does not miss the TLB.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size) : data_(static_cast<T*>(allocate_aligned(size * sizeof(T)))), size_(size) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }

  /// Makes room for `size` values. If that takes new memory, the old values are gone.
  void make_room(size_t size) {
    if (size <= size_) return;
    *this = Buffer();
    *this = Buffer(size);
  }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };
  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

constexpr size_t divide_up(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t round_up(size_t value, size_t step) { return divide_up(value, step) * step; }

}  // namespace nomp::detail

// The binary encoding of cache entries and queued jobs: little-endian values, and arrays behind their lengths.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

static_assert(std::endian::native == std::endian::little, "nomp's files are read and written as little-endian");

template <class Range>
std::string_view bytes_of(const Range& values) {
  const std::span span(values);
  return {reinterpret_cast<const char*>(span.data()), span.size_bytes()};
}

/// The value that starts `index` values into `bytes`, which need not be aligned.
template <class T>
T value_at(std::string_view bytes, size_t index = 0) {
  T value;
  std::memcpy(&value, bytes.data() + (index * sizeof(T)), sizeof(T));
  return value;
}

class ByteWriter {
 public:
  template <class T>
    requires std::is_arithmetic_v<T>
  ByteWriter& put(T value) {
    bytes_.append(bytes_of(std::span(&value, 1)));
    return *this;
  }
  template <class T>
  ByteWriter& put(const std::vector<T>& values) {
    return put_text(bytes_of(values));
  }
  ByteWriter& put_text(std::string_view text);
  ByteWriter& put(const Matrix& matrix);
  ByteWriter& put(const SparseMatrix& matrix);

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Throws Error rather than read or allocate past what the bytes hold.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T get() {
    return value_at<T>(take(sizeof(T)));
  }
  template <class T>
  std::vector<T> get_vector() {
    const std::string_view bytes = get_text();
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
  }
  std::string_view get_text() { return take(get<uint64_t>()); }
  Matrix get_matrix();
  SparseMatrix get_sparse_matrix();

  std::string_view take(size_t size);
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace nomp::detail

// NumPy's .npy files.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nomp/base/files.h"
#include "nomp/matrix.h"

namespace nomp::detail {

struct ByteArray {
  std::vector<size_t> shape;
  /// In C order.
  std::vector<uint8_t> values;
};

/// An array of any real type, order and byte order. The file is mapped, so it may be larger than memory.
class NpyReader {
 public:
  /// Whether the array may hold text, which only bytes_of_value() reads.
  enum class Text : uint8_t { kRefused, kAllowed };

  explicit NpyReader(const fs::path& path, Text text = Text::kRefused);
  /// From the bytes of such a file.
  NpyReader(std::string name, std::string bytes, Text text);
  /// Of `values` in C order, which outlive it. `descr` is as NumPy spells a type: "<f4".
  NpyReader(std::string name, std::string_view descr, std::vector<size_t> shape, std::string_view values);

  /// The same array, with values of its own.
  NpyReader copy() const;

  /// For messages.
  const std::string& name() const { return name_; }
  /// Both change with the type, the shape and any value. The first is an identity, and the second is fast.
  std::string fingerprint() const;
  uint64_t checksum() const;

  const std::vector<size_t>& shape() const { return shape_; }
  /// An array of one dimension is one row. These refuse any but one or two dimensions.
  size_t rows() const;
  size_t cols() const;
  Matrix read_rows(size_t first, size_t count) const;
  /// All rows without a copy, if they are stored as nomp holds them.
  std::optional<MatrixView> view() const;
  /// The whole array, of any number of dimensions. Refuses any type but uint8.
  ByteArray read_bytes() const;

  /// As NumPy spells it, without the byte order: "f4", "U12".
  const std::string& type() const { return type_; }
  /// What NumPy calls array[index], in C order.
  void read_item(size_t index, std::span<float> values) const;
  /// The value at this place in the file, little-endian.
  std::string bytes_of_value(size_t index) const;

 private:
  /// Converts `count` values that lie `step` values apart.
  using Converter = void (*)(const char* values, size_t step, size_t count, bool swap_bytes, float* out);

  void parse_file(std::string_view rest);
  void parse_header(std::string_view header);
  void parse_type(std::string_view descr);
  void require_matrix() const;
  std::string layout() const;

  std::string name_;
  Text text_;
  MappedFile file_;
  std::shared_ptr<const std::string> copied_;
  std::string_view values_;
  std::vector<size_t> shape_;
  std::string type_;
  size_t value_size_ = 0;
  Converter convert_ = nullptr;
  bool big_endian_ = false;
  bool fortran_order_ = false;
};

Matrix read_npy(const fs::path& path);
ByteArray read_npy_bytes(const fs::path& path);

/// Writes float32 rows as they come. The file appears at commit(), once all its rows are there.
class NpyWriter {
 public:
  NpyWriter(const fs::path& path, size_t rows, size_t cols);

  void append(const Matrix& rows);
  void commit();

 private:
  AtomicFile file_;
  size_t rows_left_;
  size_t cols_;
};

void write_npy(const fs::path& path, const Matrix& matrix);
std::string to_npy(const ByteArray& array);
/// All that precedes the values of an array in C order. `type` is as NumPy spells it: "<f4".
std::string npy_header(std::string_view type, const std::vector<size_t>& shape);

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "nomp/base/files.h"
#include "nomp/matrix.h"

namespace nomp::detail {

/// The .npy files in an .npz file, compressed or not, by their names. Refuses more than the machine's memory holds.
std::map<std::string, std::string> read_npz(const fs::path& path,
                                            const std::function<bool(const std::string& name)>& is_wanted);

/// Writes the .npz that scipy.sparse.load_npz reads as a CSR matrix. Rows wait on disk, beside the file, which appears
/// at commit().
class CsrWriter {
 public:
  CsrWriter(const fs::path& path, size_t cols);

  void append(const SparseMatrix& rows);
  void commit();

 private:
  fs::path path_;
  size_t cols_;
  size_t rows_ = 0;
  size_t nonzeros_ = 0;
  // Never committed, so they vanish with the writer.
  AtomicFile values_;
  AtomicFile indices_;
  AtomicFile starts_;
};

}  // namespace nomp::detail

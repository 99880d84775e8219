#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "nomp/coding/dictionary.h"

namespace nomp::detail {

/// Receives a batch's codes, in order of row, in whichever form the encoder has them.
class CodeSink {
 public:
  virtual ~CodeSink() = default;
  virtual void put(size_t row, SparseRow code) = 0;
  virtual void put(size_t row, std::span<const float> code) = 0;
};

/// Signals in, codes out, with one column for each atom. Splitting signs is the layer's business.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// Called from many threads at once. A signal's code must not depend on the rest of its batch.
  virtual void encode(Batch& batch, CodeSink& sink) const = 0;
  /// So many more signals are about to come, in case that makes a table worth building. Also from many threads.
  virtual void expect(size_t /*signals*/) const {}
  /// For how many signals so far its solver stopped short of its tolerance.
  virtual size_t unconverged() const { return 0; }
};

/// Codes all signals, in parallel.
SparseMatrix encode_all(const Dictionary& dictionary, const Encoder& encoder, const Vectors& signals);
SparseMatrix encode_all(const Dictionary& dictionary, const Encoder& encoder, MatrixView signals);

/// Refuses signals that are not as long as the atoms, with a hint if the dictionary looks transposed.
void require_same_dimension(size_t atoms, size_t atom_size, size_t signals, size_t signal_size);

/// Refuses a NaN or an infinity, naming its row as `first_row` + its index in `matrix`.
void require_finite(MatrixView matrix, std::string_view what, size_t first_row = 0);

/// Refuses a code that overflowed, in the same way.
void require_finite(const SparseMatrix& codes, size_t first_row = 0);

/// Refuses those values, and a dictionary with nothing in it.
void require_atoms(const Matrix& atoms, std::string_view what);

/// ‖x − Dz‖ / ‖x‖ for each signal; 0 for a signal that is zero. What is `missing` is zero, and is left out.
std::vector<double> relative_residuals(const Vectors& atoms, MatrixView signals, const SparseMatrix& codes,
                                       const Matrix& missing = {});

/// How many of those residuals are above `wanted`, by more than the rounding of a code.
size_t count_above(double wanted, std::span<const double> relative, MatrixView signals);

}  // namespace nomp::detail

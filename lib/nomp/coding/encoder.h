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

/// An encoder turns signals into codes that have one column for each atom. It does not split signs; a layer does.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// Called from many threads at once. A signal's code must not depend on the rest of its batch.
  virtual void encode(Batch& batch, CodeSink& sink) const = 0;
  /// Announces that this many more signals will come, so that it can build a table if that pays. Any thread may call.
  virtual void expect(size_t /*signals*/) const {}
  /// Returns how many signals so far its solver left short of its tolerance.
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

/// Refuses atoms that are not finite, and an empty dictionary.
void require_atoms(const Matrix& atoms, std::string_view what);

/// Returns ‖x − Dz‖ / ‖x‖ for each signal, or 0 if x is zero. `missing` values must be zero, and are left out.
std::vector<double> relative_residuals(const Vectors& atoms, MatrixView signals, const SparseMatrix& codes,
                                       const Matrix& missing = {});

/// Counts the signals whose ‖x − Dz‖ is above `wanted` by more than the rounding of a code.
size_t count_above(double wanted, std::span<const double> relative, MatrixView signals);

}  // namespace nomp::detail

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "nomp/base/buffer.h"
#include "nomp/linalg/vectors.h"

namespace nomp::detail {

/// Atoms and sparse codes, with the residual x − Dz of each signal, for work on one atom at a time.
class SparseFit {
 public:
  /// A signal whose code has some atom, and where in the codes' values that coefficient is.
  struct User {
    size_t signal;
    size_t place;
  };

  /// The signals outlive this.
  explicit SparseFit(const Vectors& signals);

  /// Each signal gets its code in `codes`, unless that in `rivals` leaves a smaller residual.
  void reset(Matrix atoms, const SparseMatrix& codes, const SparseMatrix* rivals = nullptr);

  /// Refits an atom and its coefficients as a rank-one fit of its users' residuals without it. The flags keep the
  /// coefficients, or the atom, nonnegative.
  void refit(size_t atom, bool nonnegative_codes, bool nonnegative_atom);

  /// This is roughly the principal axis of the residuals of an atom's users, with each residual's part along it.
  struct ResidualAxis {
    std::vector<float> direction;
    std::vector<float> parts;
  };
  ResidualAxis residual_axis(size_t atom, std::span<const double> squared_errors) const;

  const Matrix& atoms() const { return atoms_; }
  const SparseMatrix& codes() const { return codes_; }
  std::span<const User> users(size_t atom) const { return users_[atom]; }
  std::vector<double> squared_errors() const;

 private:
  std::span<float> residual(size_t signal) { return {&residuals_[signal * stride_], signals_->cols()}; }
  std::span<const float> residual(size_t signal) const { return {&residuals_[signal * stride_], signals_->cols()}; }
  /// `direction` is padded like a residual.
  float along(const Buffer<float>& direction, size_t signal) const;
  /// Calls visit(i) for each user i: in order within fixed blocks, and the blocks in parallel.
  void for_each_user(size_t atom, const std::function<void(size_t)>& visit) const;
  /// Σ weight(i) × the residual of user i. `weight` is called from many threads, and may change that residual.
  std::vector<float> weighted_sum(size_t atom, const std::function<double(size_t)>& weight) const;

  const Vectors* signals_;
  size_t stride_;
  Buffer<float> residuals_;
  Matrix atoms_;
  SparseMatrix codes_;
  std::vector<std::vector<User>> users_;
};

}  // namespace nomp::detail

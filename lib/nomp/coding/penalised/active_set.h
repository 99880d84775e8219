#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "nomp/base/buffer.h"
#include "nomp/coding/penalised/lasso_kernels.h"

namespace nomp::detail {

/// A unit atom with the sign that its coefficient has, or would have.
struct SignedAtom {
  uint32_t atom = 0;
  float sign = 0;
  /// How far its correlation with the residual is above its limit: minus half the objective's slope along it.
  double excess = 0;
  /// Its row of the Gram matrix, or of a part of it, and its column there.
  const float* products = nullptr;
  uint32_t column = 0;
};

/// min ‖x − Σ yⱼ dⱼ‖² + 2 Σ limitⱼ yⱼ  subject to  y ≥ 0, over a few signed atoms that are known only by their
/// inner products and excesses.
///
/// The members are the atoms with y > 0, and each step keeps their excesses at zero. It holds the inverse of their
/// Gram matrix, not a Cholesky factor, so that joining and leaving are each one outer product and no triangular
/// solve. Errors in that inverse cost only speed, since the caller brings fresh excesses each time.
class ActiveSet {
 public:
  static constexpr size_t kMostCandidates = kBuckets;

  void clear();
  std::span<SignedAtom> members() { return members_; }
  std::span<const double> values() const { return {values_.data(), members_.size()}; }

  /// Takes the members' excesses to zero, then admits the best candidate for as long as its excess is above
  /// `negligible`. An atom that leaves does not come back within the call. `row_size` is the Gram matrix's.
  void improve(std::span<const SignedAtom> candidates, size_t row_size, double negligible);

  /// The furthest that a value would move, were the members' excesses taken to zero or one of these admitted.
  /// Infinite if the atoms depend on each other too nearly for float inner products to tell.
  double longest_step(std::span<const SignedAtom> candidates);

 private:
  void make_room(size_t size);
  void link(const SignedAtom& atom, double* links) const;
  void settle_members();
  /// Sets `target_` to the atom's inner products with the members.
  void set_target(const SignedAtom& atom);
  /// Sets `direction_`, and returns the objective's curvature as that atom grows and the members give way.
  double curvature_of_target();
  void admit(size_t candidate);
  /// Moves the values by −step × `direction_`, or less if a member reaches zero first. Returns that member, or size.
  size_t advance(double& step);
  void remove(size_t member);

  std::vector<SignedAtom> members_;
  std::vector<double> values_;
  size_t stride_ = 0;
  Buffer<double> inverse_;
  /// For each member, its inner products with the candidates.
  Buffer<double> links_;
  /// `direction_` is the inverse times `target_`.
  std::vector<double> target_;
  std::vector<double> direction_;

  std::span<const SignedAtom> candidates_;
  std::array<double, kMostCandidates> excesses_{};
  std::array<double, kMostCandidates> change_{};
};

}  // namespace nomp::detail

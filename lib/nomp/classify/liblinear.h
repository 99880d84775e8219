#pragma once

#include "nomp/classify/linear_method.h"

namespace nomp::detail {

#ifdef NOMP_WITHOUT_LIBLINEAR
inline constexpr bool kHasLiblinear = false;
#else
inline constexpr bool kHasLiblinear = true;
#endif

enum class LiblinearLoss : uint8_t {
  kSquaredHinge,  ///< the problem of svm/dual_svm.h, by LIBLINEAR's default solver, -s 1
  kLogistic,      ///< min ½ ‖w‖² + C Σ log(1 + exp(−y wᵀx)), by -s 0
};

/// A `tolerance` of 0 is LIBLINEAR's default. A build without LIBLINEAR does not define this function.
std::unique_ptr<Solver> make_liblinear_solver(const SvmRows& rows, LiblinearLoss loss, double tolerance, uint64_t seed);

}  // namespace nomp::detail

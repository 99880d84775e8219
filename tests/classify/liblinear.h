#pragma once

#include <linear.h>

#include <span>
#include <vector>

#include "nomp/classify/svm_rows.h"

namespace nomp::detail {

/// The problem of dual_svm.h, solved by LIBLINEAR's dual solver.
class Liblinear {
 public:
  static constexpr double kDefaultTolerance = 0.1;

  explicit Liblinear(const SvmRows& rows);

  /// A label of 0 leaves its row out.
  std::vector<float> weights(std::span<const float> labels, double c, double tolerance);

 private:
  size_t cols_;
  std::vector<std::vector<feature_node>> rows_;
};

}  // namespace nomp::detail

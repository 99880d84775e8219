#include "liblinear.h"

namespace nomp::detail {

Liblinear::Liblinear(const SvmRows& rows) : cols_(rows.cols()), rows_(rows.rows()) {
  set_print_string_function([](const char*) {});
  for (size_t index = 0; index < rows.rows(); ++index) {
    const SparseRow row = rows.row(index);
    rows_[index].reserve(row.size() + 1);
    for (size_t i = 0; i < row.size(); ++i)
      rows_[index].push_back({static_cast<int>(row.indices[i] + 1), row.values[i]});
    rows_[index].push_back({-1, 0});
  }
}

std::vector<float> Liblinear::weights(std::span<const float> labels, double c, double tolerance) {
  std::vector<feature_node*> kept;
  std::vector<double> signs;
  for (size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] == 0) continue;
    kept.push_back(rows_[row].data());
    signs.push_back(labels[row]);
  }
  // The rows bring their own constant.
  const problem task{.l = static_cast<int>(kept.size()),
                     .n = static_cast<int>(cols_),
                     .y = signs.data(),
                     .x = kept.data(),
                     .bias = -1};
  parameter settings{};
  settings.solver_type = L2R_L2LOSS_SVC_DUAL;
  settings.eps = tolerance;
  settings.C = c;
#if LIBLINEAR_VERSION >= 240
  settings.regularize_bias = 1;
#endif
  model* trained = train(&task, &settings);
  // Its weights favour whichever label it numbered first.
  std::vector<float> weights(cols_);
  for (size_t i = 0; i < cols_; ++i) weights[i] = static_cast<float>(trained->label[0] * trained->w[i]);
  free_and_destroy_model(&trained);
  return weights;
}

}  // namespace nomp::detail

#include "nomp/classify/scaling.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "nomp/base/check.h"

namespace nomp::detail {

RowSource Scaling::apply(RowSource rows) const {
  return [this, rows = std::move(rows)](const RowVisitor& visit) {
    rows([&](size_t number, SparseRow row) {
      std::vector<float> scaled(row.size());
      for (size_t i = 0; i < row.size(); ++i) scaled[i] = apply(row.indices[i], row.values[i]);
      visit(number, {row.indices, scaled});
    });
  };
}

Scaling measure_scaling(const RowSource& source, size_t features, double power) {
  tbb::enumerable_thread_specific<std::vector<float>> thread_maxima(features, 0.0F);
  source([&](size_t /*row*/, SparseRow given) {
    std::vector<float>& maxima = thread_maxima.local();
    for (size_t i = 0; i < given.size(); ++i) {
      maxima[given.indices[i]] = std::max(maxima[given.indices[i]], std::abs(given.values[i]));
    }
  });
  Scaling scaling{.inverse_maxima = std::vector<float>(features), .power = power};
  for (size_t feature = 0; feature < features; ++feature) {
    float maximum = 0;
    for (const auto& maxima : thread_maxima) maximum = std::max(maximum, maxima[feature]);
    if (std::isnormal(maximum)) scaling.inverse_maxima[feature] = 1 / maximum;
  }
  if (std::ranges::max(scaling.inverse_maxima) == 0) {
    refuse("every feature of every training image is zero: lower layer.N.penalty, or check the images");
  }
  return scaling;
}

}  // namespace nomp::detail

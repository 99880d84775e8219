#include "nomp/classify/scorer.h"

#include <algorithm>

namespace nomp::detail {
namespace {

const Registered<LinearScorer> kLinearScorer("linear", "", 1);

}  // namespace

Matrix LinearScorer::score(size_t count, const RowSource& rows) const {
  Matrix all(count, weights.cols());
  rows([&](size_t number, SparseRow row) {
    const auto scores = all.row(number);
    std::ranges::copy(weights.row(weights.rows() - 1), scores.begin());
    for (size_t i = 0; i < row.size(); ++i) {
      const float value = row.values[i];
      const auto of_feature = weights.row(row.indices[i]);
      for (size_t label = 0; label < scores.size(); ++label) scores[label] += value * of_feature[label];
    }
  });
  return all;
}

std::shared_ptr<const Scorer> make_linear_scorer(Matrix weights) {
  const auto scorer = std::make_shared<LinearScorer>(kLinearScorer());
  scorer->weights = std::move(weights);
  return scorer;
}

}  // namespace nomp::detail

#include "harness/kinds/roc_auc.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "nomp/base/check.h"
#include "nomp/classify/vote.h"

namespace nomp::detail {

double roc_auc(const Matrix& scores, std::span<const uint32_t> labels) {
  double total = 0;
  double classes = 0;
  for (size_t label = 0; label < scores.cols(); ++label) {
    std::vector<float> members;
    std::vector<float> others;
    for (size_t image = 0; image < labels.size(); ++image)
      (labels[image] == label ? members : others).push_back(scores(image, label));
    if (members.empty() || others.empty()) continue;
    std::ranges::sort(others);
    double wins = 0;
    for (const float score : members) {
      const auto ties = std::ranges::equal_range(others, score);
      wins += static_cast<double>(ties.begin() - others.begin()) + (static_cast<double>(ties.size()) / 2);
    }
    total += 100 * wins / static_cast<double>(members.size() * others.size());
    ++classes;
  }
  if (classes == 0)
    refuse("the ROC AUC needs images of two classes, but the {} that were scored have one", labels.size());
  return total / classes;
}

Matrix summed_leads(std::span<const Matrix> member_scores) {
  Matrix leads(member_scores.front().rows(), member_scores.front().cols());
  for (const Matrix& scores : member_scores) {
    for (size_t image = 0; image < scores.rows(); ++image) {
      const size_t best = best_of(scores.row(image));
      float second = -HUGE_VALF;
      for (size_t label = 0; label < scores.cols(); ++label) {
        if (label == best) continue;
        second = std::max(second, scores(image, label));
        leads(image, label) += scores(image, label) - scores(image, best);
      }
      leads(image, best) += scores(image, best) - second;
    }
  }
  return leads;
}

}  // namespace nomp::detail

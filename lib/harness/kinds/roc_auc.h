#pragma once

#include <cstdint>
#include <span>

#include "nomp/matrix.h"

namespace nomp::detail {

/// The area under the ROC curve, in percent: how often an image of a class has a higher score for it than an image of
/// another class has, with a tie as half. It is the mean over the classes that have images. `scores` are images ×
/// classes.
double roc_auc(const Matrix& scores, std::span<const uint32_t> labels);

/// Returns scores for a vote: by how much each class leads the best other class, summed over the members. Only such
/// differences can be used, because a ballot does not keep the scores themselves.
Matrix summed_leads(std::span<const Matrix> member_scores);

}  // namespace nomp::detail

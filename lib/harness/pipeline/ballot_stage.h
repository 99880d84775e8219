// One stack's part in a vote: a classifier's result, made small enough to keep beside the records.
#pragma once

#include "harness/pipeline/classifier_plan.h"

namespace nomp::detail {

Key add_ballot_stage(const StackPlan& stack, const Key& classifier);
/// Returns the classifier's result. Its scores are coarsened, and are fit only for a vote.
Predictions read_ballot(std::string_view payload);

}  // namespace nomp::detail

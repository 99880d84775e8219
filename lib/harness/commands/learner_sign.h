// Whether a user's signals get signed or nonnegative atoms.
#pragma once

#include "harness/io/npy_signals.h"
#include "nomp/dictionary/learner.h"

namespace nomp::detail {

/// In its nonnegative form if it has one and that is `wanted`. An `encoder` among the given options decides instead,
/// and a nonnegative one then gets nonnegative atoms from any signals.
Chosen<Learner> learner_with_sign(LearnerOptions options, const Settings& given, bool wanted);

/// Whether the signals count as nonnegative. A few small negative values may be noise or meant, and a learner that
/// codes the signals finds other atoms in each case. So those are refused, with the advice to give `encoder_option`.
bool are_nonnegative(const NpySignals& signals, const Learner& learner, std::string_view encoder_option);

}  // namespace nomp::detail

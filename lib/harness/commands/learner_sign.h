// Whether a user's signals get signed or nonnegative atoms.
#pragma once

#include "harness/io/npy_signals.h"
#include "nomp/dictionary/learner.h"

namespace nomp::detail {

/// Returns the learner, in its nonnegative form if that is `wanted` and it has one. An `encoder` among the given
/// options decides instead, and a nonnegative encoder then gets nonnegative atoms from any signals.
Chosen<Learner> learner_with_sign(LearnerOptions options, const Settings& given, bool wanted);

/// Returns whether the signals count as nonnegative. If they have only a few small negative values, those may be noise
/// or data, and the atoms depend on which. It then refuses them, and advises the user to give `encoder_option`.
bool are_nonnegative(const NpySignals& signals, const Learner& learner, std::string_view encoder_option);

}  // namespace nomp::detail

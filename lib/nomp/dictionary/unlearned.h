// Dictionaries that are drawn, not learned: the rows R and RP of the paper's Table 3.
#pragma once

#include "nomp/dictionary/learner.h"

namespace nomp::detail {

/// Returns Gaussian atoms, or their absolute values for a nonnegative dictionary.
Vectors random_atoms(size_t dimension, const DictionaryOptions& options);

/// Draws signals that are not zero and differ in direction, at random. Refuses if there are too few.
Vectors sampled_atoms(const Vectors& signals, const DictionaryOptions& options);
Vectors sampled_atoms(const SignalSource& signals, const DictionaryOptions& options);
/// Counts such signals, but stops at the number of atoms.
size_t count_distinct(const SignalSource& signals, const DictionaryOptions& options);

}  // namespace nomp::detail

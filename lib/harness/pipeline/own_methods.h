// A user's own atoms as a learner, and a user's function as an encoder.
#pragma once

#include "harness/data/own/attachments.h"

namespace nomp::detail {

/// These return the name of the method that stands for each. The first refuses an array that holds no atoms.
std::string learner_for(const Attached& atoms);
std::string encoder_for(const CodingFunction& function);

}  // namespace nomp::detail

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// Returns the class with the highest score, and among equals the first.
size_t best_of(std::span<const float> scores);

/// Reduces a member's scores (images × classes) to what a vote needs, in a byte for each. An image's best class gets 0,
/// and each other class gets how far it trails the best, to within 5%.
std::vector<uint8_t> to_ballot(const Matrix& scores);
/// Returns scores that give the same ballot.
Matrix from_ballot(std::span<const uint8_t> ballot, size_t classes);

/// Returns each image's class by majority among the members' best classes. A tie goes to the highest summed score, as
/// rounded in the ballots. So a vote ends the same whether a member's scores were kept or only its ballot.
std::vector<uint32_t> vote(std::span<const Matrix> member_scores);

}  // namespace nomp::detail

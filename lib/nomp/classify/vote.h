#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nomp/matrix.h"

namespace nomp::detail {

/// The class with the highest score; of equals, the first.
size_t best_of(std::span<const float> scores);

/// All that a vote asks of a member's scores (images × classes), in a byte for each: 0 for an image's best class, and
/// for the others how far they trail it, to within 5%.
std::vector<uint8_t> to_ballot(const Matrix& scores);
/// Scores that give the same ballot.
Matrix from_ballot(std::span<const uint8_t> ballot, size_t classes);

/// Each image's class by majority among the members' best classes. A tie goes to the highest summed score, as their
/// ballots have it: so a vote ends the same whether a member's scores were kept or only its ballot.
std::vector<uint32_t> vote(std::span<const Matrix> member_scores);

}  // namespace nomp::detail

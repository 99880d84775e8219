#include "nomp/classify/vote.h"

#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

constexpr size_t kImages = 2000;
constexpr size_t kClasses = 10;

Matrix random_scores(uint64_t seed, float scale) {
  Matrix scores = random_matrix(kImages, kClasses, seed);
  for (float& score : scores.values()) score *= scale;
  return scores;
}

TEST_CASE("vote: the majority wins over one loud member, and a tie goes to the summed score") {
  CHECK(vote(std::vector<Matrix>{{{1, 0}}, {{1, 0}}, {{0, 99}}}) == std::vector<uint32_t>{0});
  CHECK(vote(std::vector<Matrix>{{{1, 0, 0.9F}}, {{0, 1.5F, 1.4F}}}) == std::vector<uint32_t>{1});
}

TEST_CASE("vote: a single member's best class wins by any lead, and of equals the first") {
  const Matrix scores{{0, 1e-30F, 0}, {-1e30F, -1e30F, 1e30F}, {-1, 2, 2}};
  CHECK(vote(std::vector{scores}) == std::vector<uint32_t>{1, 2, 1});
}

TEST_CASE("vote: a ballot has each gap to within 5% at any scale, and its scores give it back") {
  for (const float scale : {1e-3F, 1.0F, 10.0F}) {
    const Matrix scores = random_scores(1, scale);
    const std::vector<uint8_t> ballot = to_ballot(scores);
    const Matrix rounded = from_ballot(ballot, kClasses);
    CHECK(to_ballot(rounded) == ballot);
    size_t off = 0;
    for (size_t image = 0; image < kImages; ++image) {
      for (size_t label = 0; label < kClasses; ++label) {
        const double gap = std::ranges::max(scores.row(image)) - scores(image, label);
        off += std::abs(rounded(image, label) + gap) > (0.05 * gap) + 1e-7 ? 1 : 0;
      }
    }
    CHECK(off == 0);
  }
}

TEST_CASE("vote: against a count of the exact scores, only ties within the rounding go another way") {
  std::vector<Matrix> members;
  for (uint64_t seed = 1; seed <= 7; ++seed) members.push_back(random_scores(seed, 1));
  const std::vector<uint32_t> winners = vote(members);
  size_t ties = 0;
  for (size_t image = 0; image < kImages; ++image) {
    std::vector<int> votes(kClasses);
    std::vector<double> behind(kClasses);
    for (const Matrix& scores : members) {
      const float best = std::ranges::max(scores.row(image));
      for (size_t label = 0; label < kClasses; ++label) {
        votes[label] += scores(image, label) == best ? 1 : 0;
        behind[label] += best - scores(image, label);
      }
    }
    const uint32_t winner = winners[image];
    REQUIRE(votes[winner] == std::ranges::max(votes));
    for (size_t rival = 0; rival < kClasses; ++rival) {
      if (rival == winner || votes[rival] < votes[winner]) continue;
      ++ties;
      REQUIRE(behind[winner] < 1.1 * behind[rival]);
    }
  }
  CHECK(ties > kImages / 10);
}

}  // namespace
}  // namespace nomp::detail

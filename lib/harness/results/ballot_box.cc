#include "harness/results/ballot_box.h"

#include <algorithm>

#include "nomp/base/hash.h"
#include "nomp/base/text.h"

namespace nomp::detail {

// Named after the goal, so that a run of the same cell under other settings leaves it alone.
BallotBox::BallotBox(const fs::path& results_folder, const Graph& graph, const Goal& goal)
    : folder_(results_folder / "ballots" / sha256_hex(join(goal)).substr(0, 12)) {
  for (const Key& key : goal) {
    if (product_of(key) != Product::kBallot) continue;
    const size_t stack = graph[graph.index_of(key)].stack;
    stacks_.resize(std::max(stacks_.size(), stack + 1));
    stacks_[stack].push_back(key);
  }
}

bool BallotBox::has(const Key& key) const {
  return !stacks_.empty() && product_of(key) == Product::kBallot && fs::is_regular_file(folder_ / key);
}

void BallotBox::keep(size_t stack, const Cache& cache) const {
  for (const Key& key : stacks_[stack]) {
    if (const auto entry = cache.open(key)) write_file(folder_ / key, entry->file.bytes());
  }
}

void BallotBox::restore(const Cache& cache) const {
  for (const Goal& stack : stacks_) {
    for (const Key& key : stack) {
      if (has(key) && !cache.open(key)) cache.adopt(key, folder_ / key);
    }
  }
}

void BallotBox::discard() const {
  if (stacks_.empty()) return;
  // What cannot be removed does no harm, and the parent must stay while it holds another vote's box.
  std::error_code ignored;
  for (const Goal& stack : stacks_) {
    for (const Key& key : stack) fs::remove(folder_ / key, ignored);
  }
  remove_unfinished(folder_);
  fs::remove(folder_, ignored);
  fs::remove(folder_.parent_path(), ignored);
}

}  // namespace nomp::detail

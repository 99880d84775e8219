#include "nomp/dictionary/learner.h"

#include <array>

#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/dictionary/kmeans.h"
#include "nomp/dictionary/unlearned.h"

namespace nomp::detail {
namespace {

constexpr std::array kLearners{
    LearnerKind{.name = "kmeans", .help = "spherical K-means", .version = 1, .has_rounds = true, .learn = kmeans},
    LearnerKind{.name = "random", .help = "Gaussian atoms", .version = 1, .has_rounds = false, .learn = random_atoms},
    LearnerKind{.name = "patches", .help = "random signals", .version = 1, .has_rounds = false, .learn = sampled_atoms},
};

}  // namespace

std::span<const LearnerKind> learner_kinds() { return kLearners; }

const LearnerKind& find_learner(std::string_view name) { return find_named("the method", name, kLearners); }

Learned learn(const Vectors& signals, const LearnerOptions& options, const LearnerHooks& hooks) {
  if (options.atoms == 0) refuse("the number of atoms is 0, but must be at least 1");
  if (signals.cols() == 0) refuse("the signals have no values");
  return find_learner(options.method).learn(signals, options, hooks);
}

}  // namespace nomp::detail

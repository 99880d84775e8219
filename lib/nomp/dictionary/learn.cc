#include "nomp/learn.h"

#include "nomp/base/device.h"
#include "nomp/dictionary/learner.h"

namespace nomp {

LearnedDictionary learn(MatrixView signals, const LearnerOptions& options) {
  const detail::Chosen<detail::Learner> learner = detail::choose_learner(options);
  detail::require_finite(signals, "the signals");
  detail::Learned learned = detail::computed_on(detail::open_device(options.device), [&] {
    return detail::fit_dictionary(learner, detail::ViewedSignals(signals));
  });
  Matrix atoms;
  unpack(learned.atoms, 0, learned.atoms.rows(), atoms);
  return {std::move(atoms), std::move(learned.gains), std::move(learned.objective), learned.unconverged};
}

}  // namespace nomp

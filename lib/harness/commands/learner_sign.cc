#include "harness/commands/learner_sign.h"

#include "nomp/base/check.h"
#include "nomp/dictionary/passes.h"

namespace nomp::detail {

Chosen<Learner> learner_with_sign(LearnerOptions options, const Settings& given, bool wanted) {
  if (given.has("method")) options.method = to_display(given.at("method"));
  if (given.has("encoder")) wanted = choose_encoder(Settings().copy(given, {"encoder"}))->is_nonnegative();
  options.nonnegative = wanted && choose_learner(options)->traits.has_nonnegative_form;
  options.more = given.values();
  Chosen<Learner> learner = choose_learner(options);
  learner->insists_on_sign = options.nonnegative && given.has("encoder");
  return learner;
}

bool are_nonnegative(const NpySignals& signals, const Learner& learner, std::string_view encoder_option) {
  const double share = negative_share(signals);
  if (share == 0) return true;
  if (share >= kLeastSignedShare || !learner.traits.has_nonnegative_form || !learner.encoder) return false;
  const auto encoder = [&](bool nonnegative) {
    return choose_learner({.method = learner.name(), .nonnegative = nonnegative})->encoder->name();
  };
  refuse(
      "{0} is all but nonnegative: its negative values have {1:.2g} of its energy. Give {2}{3} for nonnegative atoms, "
      "or {2}{4} for signed ones",
      signals.name(), share, encoder_option, encoder(true), encoder(false));
}

}  // namespace nomp::detail

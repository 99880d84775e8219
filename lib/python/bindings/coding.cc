#include "bindings.h"
#include "harness/commands/learner_sign.h"
#include "harness/commands/method_flags.h"
#include "nomp/base/check.h"
#include "nomp/model/recipe.h"

namespace nomp::detail {
namespace {

using commands::parse_options;

constexpr std::string_view kLearning = "learn_";

/// The name and the help of each option of any method of a family.
template <class Family>
std::vector<std::pair<std::string, std::string>> describe(std::string_view key, const std::string& fallback) {
  Chosen<Family> method;
  Fields visit = Fields::describing();
  visit.method(key, method, {fallback}, [](Family& fresh) {
    if constexpr (std::is_same_v<Family, Learner>) fresh.code_prefix = kLearning;
  });
  std::vector<std::pair<std::string, std::string>> options;
  for (const Declaration& option : visit.declarations()) options.emplace_back(option.key, option.help);
  return options;
}

void make_coder(Coder* self, const Call& call, const NpyReader& atoms, const Texts& options,
                const std::vector<float>& gains) {
  new (self) Coder(call.run([&] {
    const Settings given = parse_options(options);
    if (const auto encoder = choose_encoder(given); !gains.empty() && !encoder->uses_gains())
      refuse("the encoder {} takes no gains", encoder->name());
    return Coder(atoms.read_rows(0, atoms.rows()), {.more = given.values(), .device = call.device}, gains);
  }));
}

Csr encode(const Coder& coder, const Call& call, const NpyReader& signals) {
  return to_csr(call.run([&] {
    const auto view = signals.view();
    return view ? coder.encode(*view) : coder.encode(signals.read_rows(0, signals.rows()));
  }));
}

Csr encode_known_values(const Coder& coder, const Call& call, const NpyReader& signals, const NpyReader& missing) {
  return to_csr(call.run(
      [&] { return coder.encode(signals.read_rows(0, signals.rows()), missing.read_rows(0, missing.rows())); }));
}

/// From options under a spec's names, which differ from those of `nomp learn`.
Chosen<Learner> learner_of(const Settings& options, size_t dimension, bool nonnegative) {
  LearnerOptions wanted{.atoms = dimension};
  Fields visit = Fields::reading(options);
  visit("features", wanted.atoms, at_least(1));
  seed_field(visit, wanted.seed);

  Settings given;
  std::map<std::string, std::string> names;
  for (const auto& [name, value] : options.values()) {
    if (visit.resolved().has(name)) continue;
    const std::string key =
        name == "dictionary" ? "method" : name.substr(name.starts_with(kLearning) ? kLearning.size() : 0);
    given.set(key, value);
    names[key] = name;
  }
  try {
    Chosen<Learner> learner = learner_with_sign(wanted, given, nonnegative);
    require_learnable(*learner, dimension);
    return learner;
  } catch (const OptionError& error) {
    throw error.renamed(names.contains(error.key()) ? names[error.key()] : std::string(kLearning) + error.key());
  }
}

/// How its atoms are meant to be used.
Texts coding_of(const Learner& learner) {
  if (learner.traits.has_gains) return {{"encoder", "autoencoder"}};
  if (!learner.encoder) return {{"encoder", learner.nonnegative ? "nomp" : "omp"}};
  const Settings options = to_settings(learner.encoder);
  Texts texts;
  for (const auto& [key, value] : options.values()) texts[key] = to_display(value);
  return texts;
}

/// What is `given`, over how the atoms are `meant` to be used unless it names another encoder.
Texts merge_coding(Texts given, const Texts& meant) {
  const auto named = [](const Texts& options) {
    return choose_encoder(parse_options({*options.find("encoder")}))->name();
  };
  if (!given.contains("encoder") || named(given) == named(meant)) given.insert(meant.begin(), meant.end());
  return given;
}

/// Atoms, gains, the objective of each round, the unconverged problems, and coding_of().
std::tuple<Numpy<float>, Numpy<float>, std::vector<double>, size_t, Texts> learn_atoms(const Call& call,
                                                                                       const NpyReader& array,
                                                                                       const Texts& options,
                                                                                       const Texts& coding) {
  Texts meant;
  Learned learned = call.run([&] {
    const NpySignals signals(array, false);
    const Settings given = parse_options(options);
    // Until the signs are known. Only a nonnegative encoder can be exact.
    Chosen<Learner> learner = learner_of(given, signals.cols(), given.has("learn_exact"));
    require_finite(array);
    if (!given.has("learn_encoder")) {
      learner = learner_of(given, signals.cols(),
                           coding.contains("encoder") ? choose_encoder(parse_options(coding))->is_nonnegative()
                                                      : are_nonnegative(signals, *learner, "encoder="));
    }
    meant = coding_of(*learner);
    const Chosen<EncoderMethod> encoder = choose_encoder(parse_options(merge_coding(coding, meant)));
    // With no word on coding, the atoms may be all that is wanted.
    if (!coding.empty()) encoder->require_size(learner->atoms);
    return fit_dictionary(learner, signals);
  });
  return {to_numpy(learned.atoms.dense()), to_numpy(std::move(learned.gains)), learned.objective, learned.unconverged,
          meant};
}

}  // namespace

void bind_coding(nb::module_& module) {
  module.def("encoder_options", [] { return describe<EncoderMethod>("encoder", choose_encoder({})->name()); });
  module.def("learner_options", [] { return describe<Learner>("dictionary", LearnerOptions().method); });
  module.def("coding_for", [](const Texts& given, const Texts& meant) {
    const Texts options = merge_coding(given, meant);
    return std::pair(options, choose_encoder(parse_options(options))->uses_gains());
  });
  module.def("check_shapes", [](const NpyReader& atoms, const NpyReader& signals) {
    if (atoms.rows() > 0 && atoms.cols() > 0)
      require_same_dimension(atoms.rows(), atoms.cols(), signals.rows(), signals.cols());
  });
  module.def(
      "check_finite", [](const NpyReader& signals) { require_finite(signals); },
      nb::call_guard<nb::gil_scoped_release>());
  nb::class_<Coder>(module, "Coder")
      .def("__init__", make_coder)
      .def("encode", encode)
      .def("encode_known", encode_known_values)
      .def("unconverged", &Coder::unconverged);
  module.def("learn", learn_atoms);
}

}  // namespace nomp::detail

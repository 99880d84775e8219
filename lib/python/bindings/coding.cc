#include "bindings.h"
#include "harness/commands/learner_sign.h"
#include "harness/commands/method_flags.h"
#include "nomp/base/check.h"
#include "nomp/coding/missing_values.h"
#include "nomp/dictionary/unlearned.h"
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

/// A coder that remarks on what `nomp encode` would.
class WatchedCoder {
 public:
  WatchedCoder(const Call& call, const NpyReader& atoms, const Texts& options, const std::vector<float>& gains)
      : coder_(call.run([&] {
          const Settings given = parse_options(options);
          const Chosen<EncoderMethod> encoder = choose_encoder(given);
          if (!gains.empty() && !encoder->uses_gains()) refuse("the encoder {} takes no gains", encoder->name());
          return Coder(atoms.read_rows(0, atoms.rows()), {.more = given.values(), .device = call.device}, gains);
        })) {
    const Settings settings = to_settings(choose_encoder(parse_options(options)));
    if (!settings.has("residual")) return;
    residual_ = settings.number("residual");
    atoms_ = Vectors(atoms.read_rows(0, atoms.rows()));
  }

  Csr encode(const Call& call, const NpyReader& array, const std::optional<NpyReader>& mask) const {
    return to_csr(call.run([&] {
      const Matrix missing = mask ? mask->read_rows(0, mask->rows()) : Matrix();
      const std::optional<MatrixView> view = array.view();
      const Matrix copy = view ? Matrix() : array.read_rows(0, array.rows());
      const MatrixView signals = view.value_or(MatrixView(copy));
      const size_t before = coder_.unconverged();
      SparseMatrix codes = mask ? coder_.encode(signals, missing) : coder_.encode(signals);
      call.remarks.count_unconverged(coder_.unconverged() - before);
      if (residual_ > 0) {
        const Matrix known = mask ? without_missing(signals, missing, "the mask") : Matrix();
        check_residuals(call, mask ? MatrixView(known) : signals, codes, missing);
      }
      return codes;
    }));
  }

 private:
  void check_residuals(const Call& call, MatrixView signals, const SparseMatrix& codes, const Matrix& missing) const {
    const size_t above = count_above(residual_, relative_residuals(atoms_, signals, codes, missing), signals);
    if (above > 0)
      call.remarks.fell_short(fmt::format("{} of {} signals did not reach the residual", above, signals.rows()));
  }

  Coder coder_;
  /// The atoms are kept only if there is a residual to reach.
  double residual_ = 0;
  Vectors atoms_;
};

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

/// Adds the atoms' default coding options to those that are `given`, unless those name another encoder.
Texts merge_coding(Texts given, const Texts& defaults) {
  const auto named = [](const Texts& options) {
    return choose_encoder(parse_options({*options.find("encoder")}))->name();
  };
  if (!given.contains("encoder") || named(given) == named(defaults)) given.insert(defaults.begin(), defaults.end());
  return given;
}

/// Its sign is that of `learn_encoder`, or else of the encoder in `coding`, or else of the signals.
Chosen<Learner> learner_for(const NpyReader& array, const Settings& given, const Texts& coding) {
  // Until the signs are known. Only a nonnegative encoder can be exact.
  Chosen<Learner> learner = learner_of(given, array.cols(), given.has("learn_exact"));
  require_finite(array);
  if (given.has("learn_encoder")) return learner;
  return learner_of(given, array.cols(),
                    coding.contains("encoder") ? choose_encoder(parse_options(coding))->is_nonnegative()
                                               : are_nonnegative(NpySignals(array, false), *learner, "encoder="));
}

/// Atoms, gains, the objective of each round, and coding_of().
std::tuple<Numpy<float>, Numpy<float>, std::vector<double>, Texts> learn_atoms(const Call& call, const NpyReader& array,
                                                                               const Texts& options,
                                                                               const Texts& coding) {
  Texts defaults;
  Learned learned = call.run([&] {
    const NpySignals signals(array, false);
    Settings given = parse_options(options);
    Chosen<Learner> learner = learner_for(array, given, coding);
    const auto fit = [&] {
      defaults = coding_of(*learner);
      // This refuses the options of `transform` before the work.
      choose_encoder(parse_options(merge_coding(coding, defaults)), learner->atoms);
      return fit_dictionary(learner, signals);
    };
    try {
      return fit();
    } catch (const InputError&) {
      // Most learners start from a distinct signal for each atom, and refuse at once if there are too few.
      const size_t distinct = count_distinct(signals, *learner);
      if (given.has("features") || distinct == 0 || distinct == learner->atoms) throw;
      learner = learner_for(array, given.set("features", distinct), coding);
      return fit();
    }
  });
  call.remarks.count_unconverged(learned.unconverged);
  return {to_numpy(learned.atoms.dense()), to_numpy(std::move(learned.gains)), learned.objective, defaults};
}

}  // namespace

void bind_coding(nb::module_& module) {
  module.def("encoder_options", [] { return describe<EncoderMethod>("encoder", choose_encoder({})->name()); });
  module.def("learner_options", [] { return describe<Learner>("dictionary", LearnerOptions().method); });
  module.def("coding_for", [](const Texts& given, const Texts& defaults) {
    const Texts options = merge_coding(given, defaults);
    return std::pair(options, choose_encoder(parse_options(options))->uses_gains());
  });
  module.def("check_shapes", [](const NpyReader& atoms, const NpyReader& signals) {
    if (atoms.rows() > 0 && atoms.cols() > 0)
      require_same_dimension(atoms.rows(), atoms.cols(), signals.rows(), signals.cols());
  });
  module.def(
      "check_finite", [](const NpyReader& signals) { require_finite(signals); },
      nb::call_guard<nb::gil_scoped_release>());
  nb::class_<WatchedCoder>(module, "Coder")
      .def(nb::init<const Call&, const NpyReader&, const Texts&, const std::vector<float>&>())
      .def("encode", &WatchedCoder::encode, nb::arg("call"), nb::arg("signals"), nb::arg("missing").none());
  module.def("learn", learn_atoms);
}

}  // namespace nomp::detail

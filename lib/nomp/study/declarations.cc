#include <algorithm>
#include <numeric>

#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/coding/encoder.h"
#include "nomp/data/dataset.h"
#include "nomp/dictionary/learner.h"
#include "nomp/study/experiments.h"
#include "nomp/study/schema.h"

namespace nomp::detail {
namespace {

using Type = Domain::Type;
using Declarations = std::vector<Declaration>;

constexpr double kMany = 1e9;

Domain flag() { return {Type::kFlag}; }
Domain count(double low, double high = kMany) { return {Type::kCount, low, high}; }
Domain number(double low, double high) { return {Type::kNumber, low, high}; }
Domain word(std::vector<std::string> words) { return {Type::kWord, 0, 0, std::move(words)}; }

Default fixed(const Value& value) {
  return {fmt::format("`{}`", to_literal(value)), [=](const Scope&) { return value; }};
}
Default unset(const std::string& meaning) {
  return {meaning, [](const Scope&) { return std::nullopt; }};
}
Default by_layer(const Value& first, const Value& higher) {
  return {fmt::format("`{}`; above layer 1, `{}`", to_literal(first), to_literal(higher)),
          [=](const Scope& scope) { return scope.number == 1 ? first : higher; }};
}

const ExperimentKind& experiment(const Scope& scope) { return find_experiment(scope.cell.text("kind")); }
const EncoderKind& encoder(const Scope& scope) { return find_encoder(scope.layer.text("encoder")); }

Condition of_kind(const std::string& kind) {
  return {kind, [=](const Scope& scope) { return scope.cell.text("kind") == kind; }};
}
Condition with_images() {
  return {"", [](const Scope& scope) { return experiment(scope).uses_images; }};
}
Condition first_layer() {
  return {"layer 1", [](const Scope& scope) { return scope.number == 1; }};
}
Condition higher_layers() {
  return {"above layer 1", [](const Scope& scope) { return scope.number > 1; }};
}
/// For the settings that the report reads from the spec, which change no result.
Condition presentation() {
  return {"", [](const Scope&) { return false; }};
}

template <class Table>
std::string list_with_help(const Table& table) {
  std::vector<std::string> parts;
  parts.reserve(table.size());
  for (const auto& entry : table) parts.push_back(fmt::format("`{}`: {}", entry.name, entry.help));
  return join(parts, "; ") + ".";
}

/// An option that some encoders take, each with its own default.
template <class T>
Declaration encoder_option(const std::string& name, Domain domain, std::optional<T> EncoderKind::* option,
                           const std::string& help) {
  std::vector<std::string> takers;
  std::vector<std::string> defaults;
  for (const EncoderKind& kind : encoder_kinds()) {
    if (!(kind.*option)) continue;
    takers.emplace_back(kind.name);
    defaults.push_back(fmt::format("`{}` for {}", *(kind.*option), kind.name));
  }
  return {"layer.N." + name,
          std::move(domain),
          {join(defaults),
           [=](const Scope& scope) { return Settings().set("value", *(encoder(scope).*option)).at("value"); }},
          help,
          {join(takers), [=](const Scope& scope) { return (encoder(scope).*option).has_value(); }}};
}

Declarations general() {
  std::vector<std::string> measures;
  std::vector<std::string> by_kind;
  for (const ExperimentKind& kind : experiment_kinds()) {
    if (kind.measures.size() < 2) continue;
    for (const Measure& measure : kind.measures) measures.push_back(measure.name);
    by_kind.push_back(fmt::format("{} has {}", kind.name, join(names_of(kind.measures))));
  }
  return {
      {"kind", word(names_of(experiment_kinds())), fixed("classification"), list_with_help(experiment_kinds())},
      {"measure",
       word(measures),
       {"the kind's first", [](const Scope& scope) { return Value(experiment(scope).measures.front().name); }},
       fmt::format("Which number is the cell's value: {}.", join(by_kind, "; ")),
       {"", [](const Scope& scope) { return experiment(scope).measures.size() > 1; }}},
      {"seed", count(0, 9e15), fixed(1), "Every random choice follows from it."},
      {"depth",
       count(1, kMostLayers),
       {"every layer declared",
        [](const Scope& scope) { return Value(static_cast<int64_t>(std::max<size_t>(1, scope.declared_layers))); }},
       "The number of layers.",
       of_kind("classification")},
      {"vote", count(1, 99), fixed(1), "The number of stacks that vote. The first is the single stack.",
       of_kind("classification")},
      {"tolerance",
       {Type::kNumber, 0, kMany, {"none"}},
       unset("1 point of accuracy; else `\"none\"`"),
       "How far a value may lie from the paper's and match, or from its pinned one and pass `--check`.",
       presentation()},
      {"plot.x", {Type::kText}, unset("a table"), "The setting that a figure's columns vary.", presentation()},
      {"plot.label", {Type::kText}, unset("that setting's key"), "The title of the x axis.", presentation()},
      {"plot.log", flag(), fixed(false), "A logarithmic x axis.", presentation()},
  };
}

Declarations data() {
  return {
      {"data.name", word(dataset_names()), unset("required"), "The data set.", with_images()},
      {"data.train_per_class", count(1), unset("all"), "Only the first so many training images of each class.",
       with_images()},
      {"data.test_per_class", count(1), unset("all"), "The same for the test images.", with_images()},
      {"data.unlabeled", count(1), unset("all"), "Only so many unlabelled images, where the data set has any.",
       with_images()},
      {"data.size", count(1, 1024), unset("as stored"), "Resizes images to this side by averaging areas.",
       with_images()},
      {"data.mirror", flag(), fixed(false), "The SVM also trains on each image's mirror image.",
       of_kind("classification")},
  };
}

Declarations layers() {
  const Domain pooling = word({"max", "mean"});
  return {
      {"layer.N.patch", count(1, 64), by_layer(6, 2),
       "The side of a patch: in pixels, or in positions of the pooled map below."},
      {"layer.N.stride", count(1, 64), fixed(1), "The step from patch to patch."},
      {"layer.N.features", count(1, 1e6), by_layer(3200, 6400),
       "Outputs at each position. A signed encoder has half as many atoms, and its code is split by sign."},
      {"layer.N.encoder", word(names_of(encoder_kinds())), fixed("nomp"), list_with_help(encoder_kinds())},
      encoder_option("sparsity", count(1, 4096), &EncoderKind::sparsity, "The most atoms in a code."),
      encoder_option("penalty", number(0, kMany), &EncoderKind::penalty, "The threshold α."),
      {"layer.N.exact",
       flag(),
       fixed(false),
       "Nonnegative least squares in each round, instead of truncating.",
       {"nomp", [](const Scope& scope) { return encoder(scope).has_exact; }}},
      {"layer.N.dictionary", word(names_of(learner_kinds())), fixed("kmeans"), list_with_help(learner_kinds())},
      {"layer.N.learn_on",
       word({"signed", "split"}),
       {"`\"split\"` if the encoder is nonnegative",
        [](const Scope& scope) { return Value(encoder(scope).nonnegative ? "split" : "signed"); }},
       "Signed atoms reach a nonnegative encoder through the paper's equation 10. With split atoms a signed encoder "
       "codes split input.",
       first_layer()},
      {"layer.N.split_input",
       flag(),
       fixed(true),
       "False leaves out the sign split: the encoder gets the signed patch.",
       {"layer 1, with a nonnegative encoder",
        [](const Scope& scope) { return scope.number == 1 && encoder(scope).nonnegative; }}},
      {"layer.N.samples", count(1), by_layer(400000, 100000),
       "Random patches to learn the whitening and the dictionary from."},
      {"layer.N.rounds",
       count(1, 1e5),
       fixed(10),
       "Rounds of learning.",
       {"learners with rounds",
        [](const Scope& scope) { return find_learner(scope.layer.text("dictionary")).has_rounds; }}},
      {"layer.N.atom_density", number(1e-4, 1), by_layer(1.0, 0.1),
       "The share of each atom's entries that is kept, the largest."},
      {"layer.N.contrast_epsilon", number(0, kMany), fixed(10.0), "Added to a patch's variance, on the 0 to 255 scale.",
       first_layer()},
      {"layer.N.whiten", flag(), fixed(true), "ZCA whitening.", first_layer()},
      {"layer.N.whitening_epsilon",
       number(1e-6, kMany),
       fixed(0.1),
       "Added to each eigenvalue of the patches' covariance.",
       {"layer 1, whitened", [](const Scope& scope) { return scope.number == 1 && scope.layer.flag("whiten"); }}},
      {"layer.N.input_keep", number(1e-4, 1), fixed(0.1),
       "The share of the correlations below that survives the threshold at each position.", higher_layers()},
      {"layer.N.input_pool", count(1, 64), fixed(2), "The side of the squares that those are pooled over.",
       higher_layers()},
      {"layer.N.input_pooling", pooling, fixed("max"), "How they are pooled.", higher_layers()},
      {"layer.N.grid",
       {Type::kCounts, 1, 64},
       fixed(std::vector{2.0}),
       "Codes are pooled for the SVM over a grid of this side. Several make a pyramid.",
       of_kind("classification")},
      {"layer.N.pooling", word({"best", "max", "mean"}), fixed("best"),
       "How. `best` chooses on training rows, once for all layers that say so.", of_kind("classification")},
  };
}

Declarations classification() {
  const Condition applies = of_kind("classification");
  const auto every_layer = [](const Scope& scope) {
    std::vector<double> numbers(scope.cell.count("depth"));
    std::iota(numbers.begin(), numbers.end(), 1.0);
    return Value(numbers);
  };
  return {
      {"classifier.layers",
       {Type::kCounts, 1, kMostLayers},
       {"all", every_layer},
       "The layers whose features the SVM sees.",
       applies},
      {"classifier.c",
       {Type::kNumbers, 1e-9, 1e6},
       unset("a search by factors of 2"),
       "LIBLINEAR's C, or several to choose from on training rows.",
       applies},
      {"classifier.power", number(0.01, 10), fixed(1.0), "Features are raised to this power after scaling to [0, 1].",
       applies},
      {"protocol.folds",
       {Type::kCount, 2, 1000, {"official"}},
       unset("the test set"),
       "Stratified cross-validation on the training set; or training on each of the data set's own folds and scoring "
       "its test set.",
       applies},
      {"protocol.labels_per_class", count(1), unset("all"),
       "The SVM sees only so many labels of each class. Dictionaries still learn from all images.", applies},
      {"protocol.repeats",
       count(1, 1000),
       fixed(10),
       "Draws of those labels.",
       {"with labels_per_class", [](const Scope& scope) { return scope.cell.has("protocol.labels_per_class"); }}},
  };
}

Declarations other_experiments() {
  return {
      {"noise.snr", number(-100, 200), fixed(20.0), "Signal to noise in dB, over all whitened patches.",
       of_kind("noise")},
      {"noise.patches", count(1), fixed(10000), "Clean patches.", of_kind("noise")},
      {"noise.copies", count(1, 1e6), fixed(25), "Noisy copies of each.", of_kind("noise")},
      {"rotation.angle", number(-2, 2), fixed(0.01), "In units of π.", of_kind("rotation")},
      {"rotation.origin", word({"centre", "corner"}), fixed("centre"), "The point that gratings turn about.",
       of_kind("rotation")},
      {"coding.patches", count(1), fixed(100000), "Patches to code.", of_kind("coding")},
      {"theorem.encoder", word({"nomp", "omp"}), fixed("nomp"), "The pursuit.", of_kind("theorem")},
      {"theorem.exact",
       flag(),
       fixed(true),
       "The theorem is about the exact form.",
       {"theorem, with nomp",
        [](const Scope& scope) {
          return scope.cell.has("theorem.encoder") && scope.cell.text("theorem.encoder") == "nomp";
        }}},
      {"theorem.prime", count(3, 31), fixed(17), "A prime p: there are p³ atoms of p² values, with coherence 2 / p.",
       of_kind("theorem")},
      {"theorem.sparsity", count(1, 15), fixed(2), "The planted atoms, k.", of_kind("theorem")},
      {"theorem.trials", count(1, 1e6), fixed(200), "Planted signals.", of_kind("theorem")},
  };
}

}  // namespace

const std::vector<Declaration>& declarations() {
  static const Declarations kAll = [] {
    Declarations all;
    for (const Declarations& group : {general(), data(), layers(), classification(), other_experiments()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return kAll;
}

}  // namespace nomp::detail

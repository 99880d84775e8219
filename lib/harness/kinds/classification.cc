#include "harness/kinds/classification.h"

#include <cmath>

#include "harness/data/published/catalogue.h"
#include "harness/io/escape.h"
#include "harness/kinds/confusion.h"
#include "harness/kinds/roc_auc.h"
#include "harness/pipeline/ballot_stage.h"
#include "harness/pipeline/model_plan.h"
#include "harness/pipeline/scores_stage.h"
#include "harness/spec/schema.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/classify/classifier.h"
#include "nomp/classify/vote.h"

namespace nomp::detail {
namespace {

const Registered<Classification> kClassification("classification", "the accuracy of a classifier on a stack's features",
                                                 1);

}  // namespace

Classification::Classification()
    : Experiment({{"accuracy", {}},
                  {"class-accuracy", {"mean accuracy per class, %"}},
                  {"macro-f1", {"macro F1, %"}},
                  {"auc", {"ROC AUC, %"}},
                  measure("changed", "predictions changed, %", 1, -1)},
                 true) {}

void Classification::fields(Fields& visit) {
  ready_made.fields(visit);
  Experiment::fields(visit);
  recipe.layers.resize(declared_layers);
  if (ready_made.is_given()) {
    visit.under("classifier.", [&] { recipe.classifier.fields(visit); });
  } else {
    recipe.fields(visit);
  }
  protocol.fields(visit);
  corruption_fields(visit, corruption);
  visit.when(corruption && corruption->name() != "none", "with a corruption", [&] {
    visit("corruption.train", trains_on_corrupted, any(),
          "Also corrupt the images on which the classifier is trained and its settings are chosen. Dictionaries always "
          "learn from clean ones.");
  });
}

void Classification::require_feasible(const DataFacts& facts) const {
  if (ready_made.is_given() && changes_images(corruption)) {
    throw OptionError("corruption.name", to_literal(corruption->name()),
                      "ready-made features cannot be computed for corrupted images");
  }
  ready_made.is_given() ? ready_made.require_feasible(facts, protocol) : recipe.require_feasible(facts.outline.shape);
  protocol.require_feasible(facts, seed);
  require(!compares_with_clean() || corruption, "measure", "\"changed\"",
          "there is no corruption.name to change the images. For a clean cell beside others, give \"none\"");
  if (chosen_measure().name != "auc" || facts.dataset == nullptr) return;
  const std::vector<uint32_t>& scored = split_of(*facts.dataset, protocol.scored_split()).labels();
  require(std::ranges::adjacent_find(scored, std::not_equal_to()) != scored.end(), "measure", "\"auc\"",
          "all {} images are of one class", protocol.scored_split());
}

bool Classification::ignores(const std::string& key) const {
  if (key == "data.test_per_class") return !protocol.scores_test_images();
  const size_t number = layer_number(key);
  if (number == 0 || std::ranges::count(recipe.seen, number) > 0) return false;
  if (number > recipe.depth()) return true;
  LayerRecipe layer = recipe.layers[number - 1];
  Fields readout = Fields::writing();
  readout.under(layer_prefix(number - 1), [&] { layer.readout_fields(readout); });
  return readout.resolved().has(key) || is_encoder_option(key, layer, number);
}

StackPlan Classification::plan_stack(Graph& graph, const DataFacts& facts, size_t member) const {
  return {graph, *data, facts, std::span(recipe.layers).first(recipe.depth()), learning_seed.value_or(seed), member};
}

std::vector<Key> Classification::plan_classifiers(const StackPlan& stack) const {
  return add_classifier_stages(trains_on_corrupted ? stack.reading(corruption) : stack,
                               Training(recipe, protocol.training_images(stack.data().outline), seed), protocol);
}

Goal Classification::plan_predictions(Graph& graph, const DataFacts& facts, bool of_corrupted) const {
  if (ready_made.is_given()) {
    return ready_made.plan(graph, *data, facts, Training(recipe, protocol.training_images(facts.outline), seed),
                           protocol);
  }
  Goal goal;
  for (size_t member = 0; member < recipe.vote; ++member) {
    const StackPlan stack = plan_stack(graph, facts, member);
    for (Key scores : plan_classifiers(stack)) {
      // A classifier's own stage scores images like those that it learned from.
      if (changes_images(corruption) && of_corrupted != trains_on_corrupted)
        scores = add_scores_stage(of_corrupted ? stack.reading(corruption) : stack, scores, recipe.shift);
      goal.push_back(recipe.vote > 1 ? add_ballot_stage(stack, scores) : scores);
    }
  }
  return goal;
}

Goal Classification::plan(Graph& graph, const DataFacts& facts) const {
  Goal goal = plan_predictions(graph, facts, true);
  if (compares_with_clean()) std::ranges::copy(plan_predictions(graph, facts, false), std::back_inserter(goal));
  if (!ready_made.is_given()) goal.push_back(plan_stack(graph, facts, 0).add_atoms_stage());
  return goal;
}

void Classification::score_validation(const DataFacts& facts) {
  protocol = protocol.for_choosing(facts, seed);
  if (!trains_on_corrupted) corruption = {};
}

CellOutcome Classification::read(std::span<const Entry> entries, const DataFacts& facts) const {
  const std::span clean = entries.last(compares_with_clean() ? entries.size() / 2 : 0);
  entries = entries.first(entries.size() - clean.size());
  const size_t runs = entries.size() / recipe.vote;
  const auto parse = recipe.vote > 1 ? read_ballot : Predictions::from_payload;
  const Predictions first = parse(entries.front().payload);
  std::vector<double> accuracies;
  std::vector<double> chosen_c;
  std::vector<double> chosen_tuned;
  std::vector<std::string> chosen_pooling;
  Confusion confusion(first.scores.cols());
  for (size_t run = 0; run < runs; ++run) {
    std::vector<Matrix> scores;
    std::vector<Matrix> clean_scores;
    std::vector<uint32_t> labels;
    for (size_t at = run; at < entries.size(); at += runs) {
      Predictions member = parse(entries[at].payload);
      scores.push_back(std::move(member.scores));
      if (!clean.empty()) clean_scores.push_back(parse(clean[at].payload).scores);
      labels = std::move(member.labels);
      chosen_c.push_back(member.c);
      chosen_tuned.push_back(member.tuned);
      chosen_pooling.emplace_back(name_of(member.pooling));
    }
    const std::vector<uint32_t> winners = vote(scores);
    Confusion own(confusion.size());
    for (size_t image = 0; image < labels.size(); ++image) {
      for (Confusion* counts : {&own, &confusion}) ++counts->at(labels[image]).taken_for[winners[image]];
    }
    const std::string& wanted = chosen_measure().name;
    if (wanted == "accuracy") accuracies.push_back(percent_right(winners, labels));
    // Few changes do not make a good candidate, so candidates are chosen by their accuracy.
    if (wanted == "changed")
      accuracies.push_back(clean.empty() ? percent_right(winners, labels)
                                         : 100 - percent_right(winners, vote(clean_scores)));
    if (wanted == "class-accuracy") accuracies.push_back(mean_class_accuracy(own));
    if (wanted == "macro-f1") accuracies.push_back(macro_f1(own));
    if (wanted == "auc")
      accuracies.push_back(roc_auc(scores.size() == 1 ? scores.front() : summed_leads(scores), labels));
  }

  CellOutcome outcome{mean_of(accuracies), {}};
  std::vector<double> by_class(confusion.size());
  for (size_t label = 0; label < confusion.size(); ++label) {
    by_class[label] = std::round(100 * class_accuracy(confusion, label).value_or(0)) / 100;
    // A folder's name need not be UTF-8, but a record must be.
    confusion[label].name = printable(facts.class_names.at(label));
  }
  Settings& details = outcome.details;
  write_confusion(confusion, details);
  details.set("values", accuracies).set("class_accuracy", by_class);
  details.set("images_scored", first.labels.size());
  if (protocol.uses_validation(facts.outline)) details.set("images_validated", facts.outline.validation);
  const ClassifierMethod& method = *recipe.classifier.method;
  if (method.has_c()) details.set("chosen_c", chosen_c);
  if (const std::string tuned = method.tuned_option().name; !tuned.empty())
    details.set("chosen_" + tuned, chosen_tuned);
  if (first.pooling != Pooling::kBest) details.set("chosen_pooling", join(chosen_pooling));
  if (!first.trials.empty()) details.set("first_validation", first.trials);
  return outcome;
}

Settings Classification::pool_details(std::span<const Entry> entries, size_t replicates, const DataFacts& facts) const {
  // Read as further runs of each member of the vote, the replicates give one confusion matrix.
  const size_t each = entries.size() / replicates;
  const size_t runs = each / recipe.vote / (compares_with_clean() ? 2 : 1);
  std::vector<Entry> by_member;
  for (size_t member = 0; member < each; member += runs) {
    for (size_t i = 0; i < replicates; ++i)
      std::ranges::copy(entries.subspan((i * each) + member, runs), std::back_inserter(by_member));
  }
  return read(by_member, facts).details;
}

std::string Classification::why_no_model(const std::string& cell) const {
  if (ready_made.is_given()) return cell + " has ready-made features, which no model could compute for new pictures";
  if (!protocol.folds) return "";
  return cell +
         " is cross-validated, so no one classifier has its accuracy. Train from a cell without protocol.folds: it "
         "learns from all training images, and is scored on the test images.";
}

ModelPlan Classification::plan_model(Graph& graph, const DataFacts& facts) const {
  ModelPlan plan{.recipe = recipe};
  plan.input_format = {.framed = data->is_own() ? facts.outline.shape : find_in_catalogue(data->name).outline.shape,
                       .framing = data->framing,
                       .side = data->is_own() ? 0 : data->size.value_or(0),
                       .enlarging = data->enlarging,
                       .averages_mirror = recipe.mirror == Mirror::kAveraged,
                       .range = facts.range};
  for (size_t member = 0; member < recipe.vote; ++member) {
    const StackPlan stack = plan_stack(graph, facts, member);
    const std::vector<Key> layers = stack.keys(recipe.depth());
    const Key classifier = plan_classifiers(stack).front();
    const Key weights = add_weights_stage(stack, classifier);
    plan.stacks.push_back(
        {stack.input("train", recipe.depth()), layers, classifier, graph[graph.index_of(weights)].stage});
    plan.goal.insert(plan.goal.end(), {weights, classifier});
    plan.goal.insert(plan.goal.end(), layers.begin(), layers.end());
  }
  return plan;
}

}  // namespace nomp::detail

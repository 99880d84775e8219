#pragma once

#include "harness/engine/agenda.h"
#include "harness/pipeline/data_facts.h"
#include "harness/pipeline/measurement.h"
#include "harness/spec/study.h"

namespace nomp::detail {

struct LayerRecipe;
struct ModelPlan;
struct Protocol;

struct Measure {
  std::string name;
  Quantity quantity;
};

/// Makes a measure that is not an accuracy. `best` is as in Quantity.
inline Measure measure(const std::string& name, const std::string& quantity, int decimals, int best = 0) {
  return {name, Quantity{quantity, decimals, false, best}};
}

struct CellOutcome {
  Mean value;
  Settings details;
};

/// A cell, as one kind of experiment with its options. It turns into stages, and their results into a record's numbers.
class Experiment : public Method {
 public:
  static constexpr std::string_view kFamily = "kind";

  Experiment(std::vector<Measure> measures, bool uses_images) : measures_(std::move(measures)) {
    if (uses_images) data.emplace();
  }

  /// Declares the measure, the seed and the data.
  void fields(Fields& visit) override;

  /// Returns whether the cell's value is the same whatever this setting is, although `fields` declares it.
  virtual bool ignores(const std::string& /*key*/) const { return false; }

  /// Throws OptionError, before any work, for options that do not fit each other or the data.
  virtual void require_feasible(const DataFacts& facts) const = 0;

  /// Adds the cell's stages, and returns those whose results `read` takes. A picture of the atoms may follow them,
  /// which `read` does not get.
  virtual Goal plan(Graph& graph, const DataFacts& facts) const = 0;

  /// Turns those results into the cell's value. By default it reads the Measurements of a single stage.
  virtual CellOutcome read(std::span<const Entry> entries, const DataFacts& facts) const;

  /// Returns the details that the replicates have together. `entries` has those of each replicate in turn.
  virtual Settings pool_details(std::span<const Entry> /*entries*/, size_t /*replicates*/,
                                const DataFacts& /*facts*/) const {
    return {};
  }
  /// Makes it learn from another seed, and split its images as before. Returns false if one seed does both.
  virtual bool set_learning_seed(uint64_t /*seed*/) { return false; }

  /// Returns the protocol that says which images are learned from and which are scored, or null if none are scored.
  virtual const Protocol* scoring() const { return nullptr; }
  /// Returns how many stages the goal has for each fold and draw of that protocol.
  virtual size_t vote_size() const { return 1; }
  /// Makes it score validation images in place of test images, to choose among candidates. By default it refuses.
  virtual void score_validation(const DataFacts& facts);

  /// Returns why no model can be made of the cell with this name, or an empty string if one can.
  virtual std::string why_no_model(const std::string& cell) const;
  /// Adds the stages that a model is put together from. Call it only if a model can be made.
  virtual ModelPlan plan_model(Graph& graph, const DataFacts& facts) const;

  /// Returns the measure that is the cell's value.
  const Measure& chosen_measure() const { return measures_[measure_]; }

  uint64_t seed = 1;
  std::vector<size_t> seeds;
  std::optional<DataOptions> data;
  /// This is the number of layers that the spec mentions.
  size_t declared_layers = 1;

 protected:
  /// Returns whether `seeds` could change anything.
  virtual bool draws_at_random() const { return true; }

 private:
  std::vector<Measure> measures_;
  size_t measure_ = 0;
};

/// Returns whether `key` is an option of this layer's encoder. `number` counts from 1. The next layer reads
/// correlations with the atoms, so such an option matters only if the layer's own codes are used.
bool is_encoder_option(const std::string& key, const LayerRecipe& layer, size_t number);

}  // namespace nomp::detail

// A recipe holds the options of a stack's layers, as a spec or a program gives them.
#pragma once

#include "nomp/dictionary/learner.h"
#include "nomp/network/pooling.h"
#include "nomp/network/preprocessing.h"

namespace nomp::detail {

inline constexpr size_t kMostLayers = 16;

/// Returns the prefix of a layer's keys, such as "layer.1." for layer 0.
std::string layer_prefix(size_t layer);

struct LayerRecipe {
  /// Its splits follow from the encoder and the learner.
  Wiring wiring{};
  Chosen<EncoderMethod> encoder{};
  /// It knows its number of atoms, their sign and their density.
  Chosen<Learner> learner{};
  size_t samples = 0;

  /// These three apply to the first layer only.
  Contrast contrast{};
  bool whiten = true;
  /// With the default samples, cross-validation prefers this a little to the customary 0.1: see
  /// results/readings/patches.
  double whitening_epsilon = 0.3;

  /// How its codes reach a classifier.
  Regions regions{};
  Pooling pooling = Pooling::kBest;

  void fields(Fields& visit, bool is_first);
  void readout_fields(Fields& visit) { pooling_fields(visit, regions, pooling); }

  /// Returns only that part of the wiring which decides the learner's signals, so that more layers share a dictionary.
  Wiring input_wiring() const;
};

/// Returns the wiring of the lowest `depth` layers.
std::vector<Wiring> wiring_of(std::span<const LayerRecipe> layers, size_t depth);

/// Refuses a stack that does not fit the images. The layers that are `seen`, counted from 1, must fit their grids too.
void require_feasible(std::span<const LayerRecipe> layers, std::span<const size_t> seen, Shape image);

}  // namespace nomp::detail

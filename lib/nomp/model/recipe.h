// A recipe holds the options of a model, as a spec or a program gives them.
#pragma once

#include "nomp/classify/classifier.h"
#include "nomp/network/recipe.h"

namespace nomp::detail {

/// What is done with an image's mirror image.
enum class Mirror : uint8_t { kUnused, kTrainedOn, kAveraged };

void mirror_field(Fields& visit, Mirror& mirror);
void seed_field(Fields& visit, uint64_t& seed);

/// Declares the options of each layer under its prefix. Grids and poolings are included if the layers
/// `feed_classifier`.
void layer_fields(Fields& visit, std::vector<LayerRecipe>& layers, bool feed_classifier);

struct ModelRecipe {
  size_t vote = 1;
  Mirror mirror = Mirror::kUnused;
  size_t shift = 0;
  /// The number of layers here is the default depth.
  std::vector<LayerRecipe> layers = std::vector<LayerRecipe>(1);
  /// The layers that the classifier sees, counted from 1.
  std::vector<size_t> seen{};
  ClassifierRecipe classifier{};

  void fields(Fields& visit);

  /// Layers above the last that is seen are never run.
  size_t depth() const { return seen.back(); }

  /// Refuses options that do not fit images of this shape.
  void require_feasible(Shape image) const;
};

}  // namespace nomp::detail

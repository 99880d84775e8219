// A model is plain data, and holds all that it takes to go from pixels to a class.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "nomp/base/lists.h"
#include "nomp/base/settings.h"
#include "nomp/classify/classifier.h"
#include "nomp/coding/encoder_method.h"
#include "nomp/images/input_format.h"
#include "nomp/network/pooling.h"
#include "nomp/network/preprocessing.h"

namespace nomp::detail {

/// No value of the atoms, gains or whitening is larger. So no signal or correlation overflows a float, which the
/// encoders rely on.
inline constexpr float kLargestValue = 1e9F;

/// How a layer's codes reach the classifier.
struct Readout {
  Chosen<EncoderMethod> encoder{};
  Regions regions{};
  Pooling pooling = Pooling::kMax;

  /// Visits the options of pooling. Those of the encoder are stored apart.
  void fields(Fields& visit) { pooling_fields(visit, regions, pooling); }
};

struct TrainedLayer {
  Wiring wiring{};
  Vectors atoms{};
  std::vector<float> gains{};
  /// It is empty if the layer only feeds the next.
  std::optional<Readout> readout{};
};

struct StackOptions {
  Contrast contrast{};
  /// The value of `data.shift`.
  size_t shift = 0;

  void fields(Fields& visit) {
    contrast.fields(visit);
    visit("shift", shift, at_least(0));
  }
};

/// One stack with its classifier. A vote has several.
struct TrainedStack : StackOptions {
  std::optional<Whitening> whitening{};
  std::vector<TrainedLayer> layers{};
  TrainedClassifier classifier{};

  size_t count_features() const {
    size_t features = 0;
    for (const TrainedLayer& layer : layers)
      features += layer.readout ? layer.readout->regions.count() * layer.wiring.features : 0;
    return features;
  }

  std::vector<Wiring> wirings() const { return transformed(layers, &TrainedLayer::wiring); }
};

struct TrainedModel {
  /// The cell's settings, data and accuracy, as TOML for people to read. No prediction depends on it.
  std::string provenance{};
  /// The versions that the algorithms used in predicting had when the model was trained.
  Settings versions{};
  std::vector<std::string> class_names{};
  InputFormat input_format{};
  std::vector<TrainedStack> stacks{};

  bool gives_probabilities() const {
    return std::ranges::all_of(stacks, [](const TrainedStack& stack) { return stack.classifier.scores_log_odds; });
  }
};

}  // namespace nomp::detail

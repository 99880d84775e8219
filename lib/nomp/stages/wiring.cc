#include "nomp/stages/wiring.h"

#include <fmt/core.h>

#include "nomp/coding/encoder.h"

namespace nomp::detail {

std::string layer_prefix(size_t layer) { return fmt::format("layer.{}.", layer + 1); }

LayerRoles roles_of(const Settings& layer) {
  const bool nonnegative = find_encoder(layer.text("encoder")).nonnegative;
  // Only the first layer has `learn_on`: the input of the others is nonnegative already.
  const bool sees_pixels = layer.has("learn_on");
  const bool may_split = sees_pixels && (!layer.has("split_input") || layer.flag("split_input"));
  const bool learn_split = may_split && layer.text("learn_on") == "split";
  const bool twins = may_split && nonnegative && !learn_split;
  return {.split_input = learn_split || twins,
          .split_code = !nonnegative,
          .learn_split = learn_split,
          .twins = twins,
          .atoms = layer.count("features") / (nonnegative ? 1 : 2)};
}

Settings wiring_of(const Settings& layer) {
  const LayerRoles roles = roles_of(layer);
  Settings wiring;
  wiring.copy(layer, {"patch", "stride", "features", "contrast_epsilon", "input_keep", "input_pool", "input_pooling"});
  return wiring.set("split_input", roles.split_input).set("split_code", roles.split_code).set("twins", roles.twins);
}

Settings wiring_of(const Settings& cell, size_t depth) {
  Settings wiring;
  for (size_t layer = 0; layer < depth; ++layer)
    wiring.merge(wiring_of(cell.under(layer_prefix(layer))), layer_prefix(layer));
  return wiring;
}

std::vector<LayerOptions> to_layers(const Settings& wiring) {
  std::vector<LayerOptions> layers;
  for (Settings layer; !(layer = wiring.under(layer_prefix(layers.size()))).empty();) {
    LayerOptions options{.patch = layer.count("patch"),
                         .stride = layer.count("stride"),
                         .features = layer.has("features") ? layer.count("features") : 0,
                         .split_input = layer.flag("split_input"),
                         .split_code = layer.has("split_code") && layer.flag("split_code")};
    if (!layers.empty()) {
      options.input_keep = layer.number("input_keep");
      options.input_pool = layer.count("input_pool");
      options.input_pooling = to_pooling(layer.text("input_pooling"));
    }
    layers.push_back(options);
  }
  return layers;
}

Settings encoder_settings(const Settings& layer) {
  return Settings().copy(layer, {"encoder", "sparsity", "penalty", "exact"});
}

EncodeOptions to_encode_options(const Settings& settings) {
  EncodeOptions options{.encoder = settings.text("encoder"), .exact = settings.has("exact") && settings.flag("exact")};
  if (settings.has("sparsity")) options.sparsity = settings.count("sparsity");
  if (settings.has("penalty")) options.penalty = settings.number("penalty");
  return options;
}

Pooling to_pooling(const std::string& name) { return name == "mean" ? Pooling::kMean : Pooling::kMax; }

}  // namespace nomp::detail

#include "nomp/network/recipe.h"

#include <algorithm>

#include "nomp/base/check.h"
#include "nomp/base/lists.h"

namespace nomp::detail {
namespace {

/// Default penalties suit patches, which are about five times as long as the unit fields above them.
constexpr double kFieldLength = 0.2;

template <class T>
void by_layer(Fields& visit, bool is_first, std::string_view name, T& member, const Domain& domain, T first, T higher,
              std::string_view help) {
  member = is_first ? first : higher;
  visit(name, member, domain, help, fmt::format("`{}`; above layer 1, `{}`", first, higher));
}

std::string describe(Shape shape) { return fmt::format("{} × {} × {}", shape.height, shape.width, shape.channels); }

/// Refuses a window of this side if it does not fit the map. The message lists the size of every map.
void require_within(size_t side, Shape map, const std::string& key, Shape image, std::span<const LayerSizes> sizes) {
  if (side <= std::min(map.height, map.width)) return;
  std::string stack = fmt::format(":\n  images: {}", describe(image));
  for (size_t layer = 0; layer < sizes.size(); ++layer) {
    const bool fits = sizes[layer].output.positions() > 0;
    stack += fmt::format("\n  layer {}: reads {}, {}", layer + 1, describe(sizes[layer].input),
                         fits ? "gives " + describe(sizes[layer].output) : "where no patch fits");
    if (!fits) break;
  }
  stack += "\nLarger images give larger maps. In a spec, raise data.size, or run only the rows that fit with --row.";
  throw OptionError(key, std::to_string(side), fmt::format("its map is only {} × {}", map.height, map.width), stack);
}

void require_feasible_methods(const LayerRecipe& layer, const std::string& prefix, size_t dimension) {
  const Wiring& wiring = layer.wiring;
  const Learner& learner = *layer.learner;
  require(wiring.features % 2 == 0 || !(wiring.split_code || wiring.twins), prefix + "features", wiring.features,
          "must be even: each signed atom gives two features");
  try {
    layer.encoder->require_size(wiring.atoms());
  } catch (const OptionError& error) {
    throw error.renamed(prefix + error.key());
  }
  require(!learner.traits.needs_signals || layer.samples >= learner.atoms, prefix + "samples", layer.samples,
          "that is too few to learn {} atoms from", learner.atoms);
  try {
    require_learnable(learner, dimension * (layer.input_wiring().split_input ? 2 : 1));
  } catch (const InputError& error) {
    require(false, prefix + "dictionary", to_literal(learner.name()), "{}features = {} asks it for {} atoms, and {}",
            prefix, wiring.features, learner.atoms, error.what());
  }
}

}  // namespace

std::string layer_prefix(size_t layer) { return fmt::format("layer.{}.", layer + 1); }

void LayerRecipe::fields(Fields& visit, bool is_first) {
  wiring.patch = is_first ? 6 : 2;
  wiring.features = is_first ? 3200 : 6400;
  wiring.patch_fields(visit, 1);
  visit.method("encoder", encoder, {"nomp"}, [&](EncoderMethod& fresh) {
    if (!is_first && fresh.penalty) fresh.penalty = std::min(*fresh.penalty, kFieldLength);
    fresh.suit_defaults(std::max<size_t>(1, wiring.features / (fresh.is_nonnegative() ? 1 : 2)));
  });
  const bool has_nonnegative_codes = encoder->is_nonnegative();

  visit.method("dictionary", learner, {"kmeans"}, [&](Learner& fresh) {
    fresh.code_prefix = "learn_";
    fresh.penalty_scale = is_first ? 1 : kFieldLength;
    // Above the first layer the input is nonnegative already.
    size_t learn_on = fresh.traits.has_nonnegative_form && (has_nonnegative_codes || !is_first) ? 1 : 0;
    visit.when(is_first, "layer 1", [&] {
      visit.one_of(
          "learn_on", learn_on, {"signed", "split"},
          "Whether the dictionary is learned from signed patches or from sign-split ones. For a nonnegative encoder, "
          "each signed atom d becomes [two nonnegative ones](method.md#signed-atoms-for-a-nonnegative-encoder), S(d) "
          "and S(−d). A signed encoder with split atoms codes split patches.",
          "`\"split\"` if the encoder is nonnegative and the learner has a nonnegative form; otherwise `\"signed\"`");
    });
    fresh.nonnegative = learn_on == 1;
    // Its defaults must fit the atoms, which are only settled below.
    fresh.atoms = wiring.features / (has_nonnegative_codes && fresh.nonnegative ? 1 : 2);
  });
  learner->code_prefix.clear();
  if (!is_first && learner->encoder) learner->nonnegative &= learner->encoder->is_nonnegative();

  bool may_split = true;
  visit.when(is_first && has_nonnegative_codes, "layer 1, with a nonnegative encoder", [&] {
    visit("split_input", may_split, any(),
          "Whether a patch is split by sign before it is coded. With `false`, the encoder gets the signed patch.");
  });
  wiring.split_code = !has_nonnegative_codes;
  wiring.twins = may_split && has_nonnegative_codes && !learner->nonnegative;
  wiring.split_input = wiring.twins || (is_first && may_split && learner->nonnegative);
  learner->atoms = wiring.twins ? wiring.atoms() / 2 : wiring.atoms();

  by_layer<size_t>(visit, is_first, "samples", samples, at_least(1), 400000, 100000,
                   "The number of random patches from which the whitening and the dictionary are learned.");
  by_layer(visit, is_first, "atom_density", learner->density, between(1e-4, 1), 1.0, 0.1,
           "The share of each atom's values that is kept. The largest are kept, and the rest become zero.");
  visit.when(is_first, "layer 1", [&] {
    contrast.fields(visit);
    visit("whiten", whiten, any(), "Whether patches are whitened, by ZCA.");
    visit.when(whiten, "layer 1, whitened", [&] {
      visit("whitening_epsilon", whitening_epsilon, between(1e-6, 1e9),
            "Added to each eigenvalue of the patches' covariance before whitening, so that the weakest directions are "
            "amplified less.");
    });
  });
  visit.when(!is_first, "above layer 1", [&] {
    wiring.input_pool = 2;
    wiring.input_fields(visit);
  });
}

Wiring LayerRecipe::input_wiring() const {
  Wiring input = wiring;
  input.features = 0;
  input.split_input = wiring.split_input && !wiring.twins;
  input.split_code = input.twins = false;
  return input;
}

std::vector<Wiring> wiring_of(std::span<const LayerRecipe> layers, size_t depth) {
  return transformed(layers.first(depth), &LayerRecipe::wiring);
}

void require_feasible(std::span<const LayerRecipe> layers, std::span<const size_t> seen, Shape image) {
  const auto sizes = lay_out(image, wiring_of(layers, layers.size()));
  for (size_t layer = 0; layer < layers.size(); ++layer) {
    const std::string prefix = layer_prefix(layer);
    require_within(layers[layer].wiring.patch, sizes[layer].input, prefix + "patch", image, sizes);
    require_feasible_methods(layers[layer], prefix, sizes[layer].dimension);
    if (std::ranges::count(seen, layer + 1) > 0)
      require_within(layers[layer].regions.grids.back(), sizes[layer].output, prefix + "grid", image, sizes);
  }
}

}  // namespace nomp::detail

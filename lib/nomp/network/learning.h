// These steps learn a stack from images. A run calls the steps one by one, and caches each.
#pragma once

#include "nomp/base/progress.h"
#include "nomp/network/recipe.h"
#include "nomp/network/stack.h"

namespace nomp::detail {

/// Returns the seed of one stack of a vote. Members are counted from 0.
uint64_t stack_seed(uint64_t seed, size_t member);

/// Draws samples [first, first + count) of the top layer's input. A layer's whitening and its dictionary see the same
/// ones.
Vectors draw_samples(const Stack& stack, const ImageSet& images, uint64_t seed, size_t first, size_t count);

/// Draws the first layer's samples, before any split of their signs.
Vectors draw_patches(const Preprocessor& preprocessor, const LayerRecipe& first, const ImageSet& images, uint64_t seed);

Preprocessor learn_preprocessor(const LayerRecipe& first, const ImageSet& images, uint64_t seed);

/// `layer` counts from 0.
Learned learn_layer(Chosen<Learner> learner, const Vectors& samples, uint64_t seed, size_t layer,
                    const LearnerHooks& hooks = {});

Dictionary to_dictionary(Learned learned, const Wiring& wiring);

/// Does all the steps, for each layer in turn. A `progress` is told if a solver stops short.
Stack learn_stack(std::span<const LayerRecipe> layers, const ImageSet& images, uint64_t seed,
                  Progress* progress = nullptr);

}  // namespace nomp::detail

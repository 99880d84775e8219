#include "nomp/network/learning.h"

#include "nomp/base/random.h"
#include "nomp/dictionary/atoms.h"

namespace nomp::detail {

uint64_t stack_seed(uint64_t seed, size_t member) {
  return member == 0 ? seed : Random(seed, "vote", member).bits() >> 1;
}

Vectors draw_samples(const Stack& stack, const ImageSet& images, uint64_t seed, size_t first, size_t count) {
  return stack.sample_inputs(images, Random(seed, "samples", stack.layers().size()).bits(), first, count);
}

Vectors draw_patches(const Preprocessor& preprocessor, const LayerRecipe& first, const ImageSet& images,
                     uint64_t seed) {
  Wiring unsplit = first.input_wiring();
  unsplit.split_input = false;
  return draw_samples(Stack(preprocessor, {unsplit}, {}), images, seed, 0, first.samples);
}

Preprocessor learn_preprocessor(const LayerRecipe& first, const ImageSet& images, uint64_t seed) {
  Preprocessor plain(first.contrast, std::nullopt);
  if (!first.whiten) return plain;
  return {first.contrast, fit_whitening(draw_patches(plain, first, images, seed).dense(), first.whitening_epsilon)};
}

Learned learn_layer(Chosen<Learner> learner, const Vectors& samples, uint64_t seed, size_t layer,
                    const LearnerHooks& hooks) {
  learner->seed = Random(seed, "dictionary", layer + 1).bits();
  return fit_dictionary(std::move(learner), samples, hooks);
}

Dictionary to_dictionary(Learned learned, const Wiring& wiring) {
  // A unit's gain belongs to its signed atom, and means nothing for the halves.
  if (wiring.twins) return Dictionary(nonnegative_twins(learned.atoms));
  return Dictionary(std::move(learned.atoms), std::move(learned.gains));
}

Stack learn_stack(std::span<const LayerRecipe> layers, const ImageSet& images, uint64_t seed, Progress* progress) {
  const Preprocessor preprocessor = learn_preprocessor(layers.front(), images, seed);
  std::vector<Dictionary> dictionaries;
  for (size_t layer = 0; layer < layers.size(); ++layer) {
    std::vector<Wiring> wiring = wiring_of(layers, layer);
    wiring.push_back(layers[layer].input_wiring());
    Stack below(preprocessor, std::move(wiring), std::move(dictionaries));
    const Vectors samples = draw_samples(below, images, seed, 0, layers[layer].samples);
    dictionaries = std::move(below).take_dictionaries();
    Learned learned = learn_layer(layers[layer].learner, samples, seed, layer);
    if (progress != nullptr) progress->count_unconverged(learned.unconverged);
    dictionaries.push_back(to_dictionary(std::move(learned), layers[layer].wiring));
  }
  return {preprocessor, wiring_of(layers, layers.size()), std::move(dictionaries)};
}

}  // namespace nomp::detail

#include "nomp/stages/stack_stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nomp/base/machine.h"
#include "nomp/base/npy.h"
#include "nomp/base/random.h"
#include "nomp/dictionary/atoms.h"
#include "nomp/dictionary/learner.h"
#include "nomp/stages/wiring.h"

namespace nomp::detail {
namespace {

constexpr size_t kSamplesPerCheckpoint = 4096;
constexpr double kSecondsPerCheckpoint = 10;
constexpr size_t kAtomsShown = 256;

std::string to_payload(const Learned& learned) {
  ByteWriter writer;
  learned.atoms.write(writer);
  return writer.put(learned.objective).take();
}

Learned to_learned(std::string_view payload) {
  ByteReader reader(payload);
  return {Vectors::read(reader), reader.get_vector<double>()};
}

/// A layer's whitening and its dictionary see the same samples.
uint64_t sample_seed(const Work& work, const Stack& stack) {
  return Random(work.settings().count("seed"), "samples", stack.layers().size()).bits();
}

/// Above the first layer, drawing the samples takes about as long as learning from them.
Vectors draw_fields(const Work& work, const Stack& stack) {
  const size_t count = work.settings().count("samples");
  std::vector<SparseMatrix> parts;
  for (size_t first = 0; first < count; first += kSamplesPerCheckpoint) {
    const std::string bytes = work.remember(fmt::format("samples-{}", first), [&] {
      const size_t size = std::min(kSamplesPerCheckpoint, count - first);
      return ByteWriter()
          .put(stack.sample_inputs(images_of(work), sample_seed(work, stack), first, size).sparse())
          .take();
    });
    parts.push_back(ByteReader(bytes).get_sparse_matrix());
    work.report(0.4 * static_cast<double>(first) / static_cast<double>(count));
  }
  const size_t dimension = parts.front().cols;
  return Vectors(concatenate(std::move(parts), dimension));
}

Vectors draw_samples(Work& work) {
  const Stack stack = load_stack(work, work.stage());
  if (stack.layers().size() > 1) return draw_fields(work, stack);
  return stack.sample_inputs(images_of(work), sample_seed(work, stack), 0, work.settings().count("samples"));
}

}  // namespace

Stack load_stack(Work& work, const Stage& stage) {
  std::optional<Whitening> whitening;
  std::vector<Vectors> atoms;
  for (const Key& key : stage.inputs) {
    const Entry entry = work.input(key);
    if (kind_of(key) == "dictionary") {
      const bool twins = stage.settings.flag(layer_prefix(atoms.size()) + "twins");
      atoms.push_back(to_learned(entry.payload).atoms);
      if (twins) atoms.back() = nonnegative_twins(atoms.back());
    } else if (!entry.payload.empty()) {
      ByteReader reader(entry.payload);
      whitening = Whitening{reader.get_vector<float>(), reader.get_matrix()};
    }
  }
  return {Preprocessor(stage.settings.number("layer.1.contrast_epsilon"), whitening), to_layers(stage.settings),
          std::move(atoms)};
}

const ImageSet& images_of(const Work& work) { return work.images(work.settings().text("split")); }

std::string run_whitening(Work& work) {
  if (!work.settings().flag("whiten")) return "";
  const Whitening whitening = fit_whitening(draw_samples(work).dense(), work.settings().number("whitening_epsilon"));
  return ByteWriter().put(whitening.mean).put(whitening.matrix).take();
}

std::string run_dictionary(Work& work) {
  const Settings& settings = work.settings();
  const LearnerOptions options{.method = settings.text("dictionary"),
                               .atoms = settings.count("atoms"),
                               .seed = Random(settings.count("seed"), "dictionary", work.stage().inputs.size()).bits(),
                               .rounds = settings.has("rounds") ? settings.count("rounds") : 0,
                               .nonnegative = settings.flag("nonnegative"),
                               .density = settings.number("atom_density")};
  const Vectors samples = draw_samples(work);
  const double drawing_share = samples.is_sparse() ? 0.4 : 0.1;

  LearnerHooks hooks;
  if (const auto saved = work.recall("rounds")) hooks.resume_from = to_learned(saved->body);
  double saved_at = now();
  hooks.after_round = [&](const Learned& state) {
    work.report(
        std::lerp(drawing_share, 1, static_cast<double>(state.objective.size()) / static_cast<double>(options.rounds)));
    if (now() - saved_at < kSecondsPerCheckpoint) return;
    work.save("rounds", to_payload(state));
    saved_at = now();
  };
  return to_payload(learn(samples, options, hooks));
}

std::string run_atoms(Work& work) {
  const Stack stack = load_stack(work, work.stage());
  const LayerOptions& layer = stack.layers().front();
  const size_t count = std::min(kAtomsShown, stack.dictionary(0).size());
  const size_t channels = work.settings().count("channels");
  const size_t size = layer.patch * layer.patch * channels;
  Matrix atoms;
  unpack(stack.dictionary(0).atoms(), 0, count, atoms);

  ByteArray picture{.shape = {count, layer.patch, layer.patch, channels}, .values = {}};
  for (size_t i = 0; i < count; ++i) {
    // A split atom is shown as its positive half less its negative half, with zero at mid-grey.
    const auto atom = atoms.row(i).first(size);
    for (size_t j = 0; layer.split_input && j < size; ++j) atom[j] -= atoms(i, size + j);
    float largest = 1e-30F;
    for (const float value : atom) largest = std::max(largest, std::abs(value));
    for (const float value : atom)
      picture.values.push_back(static_cast<uint8_t>(std::lround(127.5F * (1 + (value / largest)))));
  }
  return to_npy(picture);
}

}  // namespace nomp::detail

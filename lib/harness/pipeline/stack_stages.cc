#include "harness/pipeline/stack_stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "harness/io/npy.h"
#include "nomp/base/machine.h"
#include "nomp/explain/pixels.h"
#include "nomp/images/resize.h"
#include "nomp/linalg/rows_in_blocks.h"

namespace nomp::detail {
namespace {

constexpr size_t kSamplesPerCheckpoint = 4096;
constexpr double kSecondsPerCheckpoint = 10;
constexpr size_t kAtomsShown = 256;

/// What only some learners have comes last, and is left out if there is none.
std::string to_payload(const Learned& learned) {
  ByteWriter writer;
  learned.atoms.write(writer);
  writer.put(learned.objective);
  if (!learned.gains.empty() || learned.unconverged > 0 || !learned.resume_state.empty())
    writer.put(learned.gains).put(uint64_t{learned.unconverged}).put_text(learned.resume_state);
  return writer.take();
}

Learned to_learned(std::string_view payload) {
  ByteReader reader(payload);
  Learned learned{Vectors::read(reader), reader.get_vector<double>()};
  if (reader.rest().empty()) return learned;
  learned.gains = reader.get_vector<float>();
  learned.unconverged = reader.get<uint64_t>();
  learned.resume_state = reader.get_text();
  return learned;
}

}  // namespace

void StackInput::fields(Fields& visit) {
  visit("split", split);
  visit("fingerprint", fingerprint);
  visit("size", size);
  enlarging_field(visit, enlarging);
  contrast.fields(visit);
  size_t depth = wiring.size();
  visit("depth", depth, between(1, kMostLayers));
  wiring.resize(depth);
  for (size_t layer = 0; layer < depth; ++layer) visit.under(layer_prefix(layer), [&] { wiring[layer].fields(visit); });
}

Stack StackInput::load(Work& work, std::span<const Key> keys) const {
  std::optional<Whitening> whitening;
  std::vector<Dictionary> dictionaries;
  for (const Key& key : keys) {
    const Entry entry = work.input(key);
    if (key != keys.front()) {
      dictionaries.push_back(to_dictionary(to_learned(entry.payload), wiring[dictionaries.size()]));
    } else if (!entry.payload.empty()) {
      ByteReader reader(entry.payload);
      whitening = Whitening{reader.get_vector<float>(), reader.get_matrix()};
    }
  }
  return {Preprocessor(contrast, whitening), wiring, std::move(dictionaries)};
}

void SamplingTask::fields(Fields& visit) {
  input.fields(visit);
  visit("seed", seed);
  visit("samples", samples);
}

Vectors SamplingTask::draw(Work& work) const {
  const Stack stack = input.load(work, work.stage().inputs);
  const ImageSet& images = input.images(work);
  if (stack.layers().size() == 1) return draw_samples(stack, images, seed, 0, samples);

  // Above the first layer, drawing the samples can take longer than learning from them.
  std::atomic<size_t> drawn = 0;
  const auto recall_or_draw = [&](size_t first, size_t size) {
    const std::string name = fmt::format("samples-{}", first);
    if (const auto saved = work.open_checkpoint(name)) return ByteReader(saved->body).get_sparse_matrix();
    const double start = now();
    SparseMatrix part = draw_samples(stack, images, seed, first, size).sparse();
    if (Work::is_worth_saving(now() - start, part.values.size() * 8))
      work.store_checkpoint(name, ByteWriter().put(part).take());
    return part;
  };
  const auto draw_part = [&](size_t first, size_t size) {
    SparseMatrix part = recall_or_draw(first, size);
    work.report(work.stage().drawing_share * static_cast<double>(drawn += size) / static_cast<double>(samples));
    return part;
  };
  const size_t dimension =
      lay_out(images.shape(), stack.layers()).back().dimension * (stack.layers().back().split_input ? 2 : 1);
  // One part is drawn while those before it are saved and put in their place.
  const size_t at_once = current_device() != nullptr ? 3 : 2;
  return Vectors(make_in_blocks(samples, dimension, kSamplesPerCheckpoint, at_once, draw_part));
}

void WhiteningTask::fields(Fields& visit) {
  SamplingTask::fields(visit);
  visit("epsilon", epsilon);
}

std::string WhiteningTask::run(Work& work) const {
  if (!epsilon) return "";
  const Whitening whitening = fit_whitening(draw(work).dense(), *epsilon);
  return ByteWriter().put(whitening.mean).put(whitening.matrix).take();
}

void DictionaryTask::fields(Fields& visit) {
  SamplingTask::fields(visit);
  visit.method("dictionary", learner);
  visit("atoms", learner->atoms);
  visit("nonnegative", learner->nonnegative);
  visit("density", learner->density);
}

std::string DictionaryTask::run(Work& work) const {
  const Vectors signals = draw(work);

  LearnerHooks hooks;
  if (const auto saved = work.open_checkpoint("rounds")) hooks.resume_from = to_learned(saved->body);
  double saved_at = now();
  hooks.after_round = [&](const Learned& state) {
    const auto rounds = static_cast<double>(std::max(learner->rounds, state.objective.size()));
    work.report(std::lerp(work.stage().drawing_share, 1, static_cast<double>(state.objective.size()) / rounds));
    if (now() - saved_at < kSecondsPerCheckpoint) return;
    work.store_checkpoint("rounds", to_payload(state));
    saved_at = now();
  };
  Learned learned = learn_layer(learner, signals, seed, input.wiring.size() - 1, hooks);
  work.add_unconverged(learned.unconverged);
  learned.resume_state.clear();
  return to_payload(learned);
}

void AtomsTask::fields(Fields& visit) {
  input.fields(visit);
  visit("channels", channels);
}

std::string AtomsTask::run(Work& work) const {
  const Stack stack = input.load(work, work.stage().inputs);
  const Wiring& layer = stack.layers().front();
  const size_t count = std::min(kAtomsShown, stack.dictionary(0).size());
  ByteArray picture{.shape = {count, layer.patch, layer.patch, shown_bands(channels).size()}, .values = {}};
  for (size_t i = 0; i < count; ++i)
    std::ranges::copy(draw_atom(stack.dictionary(0).atoms(), i, layer, channels), std::back_inserter(picture.values));
  return to_npy(picture);
}

}  // namespace nomp::detail

#include "nomp/network/stack.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "nomp/base/device.h"
#include "nomp/base/lists.h"
#include "nomp/base/parallel.h"
#include "nomp/base/random.h"
#include "nomp/linalg/rows_in_blocks.h"
#include "nomp/network/device_pass.h"

namespace nomp::detail {
namespace {

/// The square of pixels that one position of the top layer sees. Run through the stack, it gives one sample.
struct FieldPlace {
  size_t image;
  size_t y;
  size_t x;
};

std::vector<FieldPlace> draw_places(size_t images, const LayerSizes& top, uint64_t seed, size_t first, size_t count) {
  std::vector<FieldPlace> places(count);
  parallel_for(count, 4096, [&](size_t i) {
    Random random(seed, "field", first + i);
    places[i] = {random.below(images), random.below(top.output.height) * top.step,
                 random.below(top.output.width) * top.step};
  });
  return places;
}

/// Returns the numbers of the places, sorted by their images.
std::vector<size_t> order_by_image(std::span<const FieldPlace> places, size_t images) {
  std::vector<size_t> next(images + 1);
  for (const FieldPlace& place : places) ++next[place.image + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<size_t> order(places.size());
  for (size_t i = 0; i < places.size(); ++i) order[next[places[i].image]++] = i;
  return order;
}

Maps cut_fields(const ImageSet& images, size_t side, std::span<const FieldPlace> places) {
  Maps fields(places.size(), {side, side, images.shape().channels});
  Maps image(1, images.shape());
  for (size_t i = 0; i < places.size(); ++i) {
    if (i == 0 || places[i].image != places[i - 1].image) images.read(places[i].image, image.values.row(0));
    image.cut(0, places[i].y, places[i].x, side, fields.values.row(i).data());
  }
  return fields;
}

/// Hands one encoder's codes to the poolers of all its taps.
struct PoolerGroup final : CodeSink {
  explicit PoolerGroup(const Encoder* source) : encoder(source) {}

  void put(size_t row, SparseRow code) override {
    for (RegionPooler* pooler : poolers) pooler->put(row, code);
  }
  void put(size_t row, std::span<const float> code) override {
    for (RegionPooler* pooler : poolers) pooler->put(row, code);
  }

  const Encoder* encoder;
  std::vector<RegionPooler*> poolers;
};

std::vector<PoolerGroup> group_by_encoder(size_t layer, std::span<const Tap> taps, std::span<RegionPooler> poolers) {
  std::vector<PoolerGroup> groups;
  for (size_t t = 0; t < taps.size(); ++t) {
    if (taps[t].layer != layer) continue;
    const auto known = std::ranges::find(groups, taps[t].encoder.get(), &PoolerGroup::encoder);
    (known == groups.end() ? groups.emplace_back(taps[t].encoder.get()) : *known).poolers.push_back(&poolers[t]);
  }
  return groups;
}

}  // namespace

Stack::Stack(Preprocessor preprocessor, std::vector<Wiring> layers, std::vector<Dictionary> dictionaries)
    : preprocessor_(std::move(preprocessor)), layers_(std::move(layers)), dictionaries_(std::move(dictionaries)) {}

void Stack::cut_signals(size_t layer, const Maps& input, Shape output, size_t first, size_t count,
                        Matrix& signals) const {
  const Wiring& options = layers_[layer];
  thread_local Matrix unsplit;
  Matrix& patches = options.split_input ? unsplit : signals;
  patches.reshape(count, options.patch * options.patch * input.shape.channels);
  for (size_t i = 0; i < count; ++i) {
    const size_t position = (first + i) % output.positions();
    input.cut((first + i) / output.positions(), position / output.width * options.stride,
              position % output.width * options.stride, options.patch, patches.row(i).data());
    if (layer > 0) normalize(patches.row(i));
  }
  if (layer == 0) preprocessor_.apply(patches, input.shape.channels);
  if (!options.split_input) return;
  signals.reshape(count, 2 * patches.cols());
  for (size_t i = 0; i < count; ++i) split_signs(patches.row(i), signals.row(i));
}

size_t Stack::depth_for(std::span<const Tap> taps) const {
  return taps.empty() ? layers_.size() - 1 : std::ranges::max_element(taps, {}, &Tap::layer)->layer + 1;
}

Maps Stack::run(Maps maps, std::span<const Tap> taps, std::span<RegionPooler> poolers) const {
  const auto sizes = lay_out(maps.shape, layers_);
  const size_t depth = depth_for(taps);
  for (size_t layer = 0; layer < depth; ++layer) {
    std::optional<NextInput> next;
    if (taps.empty() || layer + 1 < depth)
      next.emplace(maps.count(), sizes[layer], layers_[layer].split_code, layers_[layer + 1]);
    Batch batch(dictionary(layer));
    std::vector<PoolerGroup> groups = group_by_encoder(layer, taps, poolers);
    const size_t positions = maps.count() * sizes[layer].output.positions();
    for (const PoolerGroup& group : groups) group.encoder->expect(positions);
    for (size_t first = 0; first < positions; first += Batch::kSize) {
      const size_t count = std::min(Batch::kSize, positions - first);
      cut_signals(layer, maps, sizes[layer].output, first, count, batch.refill());
      for (size_t i = 0; next && i < count; ++i) next->put(first + i, batch.correlations().row(i));
      for (RegionPooler& pooler : poolers) pooler.seek(first);
      for (PoolerGroup& group : groups) group.encoder->encode(batch, group);
    }
    if (next) maps = next->finish();
  }
  return maps;
}

std::vector<RegionPooler> Stack::poolers_for(const Maps& images, std::span<const Tap> taps) const {
  const auto sizes = lay_out(images.shape, layers_);
  return transformed(taps, [&](const Tap& tap) {
    return RegionPooler(images.count(), sizes[tap.layer].output, tap.regions, layers_[tap.layer].split_code);
  });
}

std::vector<Pooled> Stack::features(Maps images, std::span<const Tap> taps) const {
  std::vector<RegionPooler> poolers = poolers_for(images, taps);
  run(std::move(images), taps, poolers);
  return transformed(poolers, &RegionPooler::finish);
}

Vectors Stack::sample_inputs(const ImageSet& images, uint64_t seed, size_t first, size_t count) const {
  const size_t top = layers_.size() - 1;
  const LayerSizes sizes = lay_out(images.shape(), layers_).back();
  const size_t dimension = sizes.dimension * (layers_[top].split_input ? 2 : 1);
  const std::vector<FieldPlace> places = draw_places(images.size(), sizes, seed, first, count);
  const auto fields_of = [&](size_t done, size_t size) {
    return cut_fields(images, sizes.field, std::span(places).subspan(done, size));
  };
  const Device* device = top > 0 ? current_device() : nullptr;
  if (const auto pass =
          device ? device->prepare_pass(*this, {sizes.field, sizes.field, images.shape().channels}, {}) : nullptr) {
    return Vectors(make_in_blocks(count, dimension, pass->batch_size(count), pass->batches_at_once(),
                                  [&](size_t done, size_t size) { return pass->top_signals(fields_of(done, size)); }));
  }
  const auto signals_of = [&](Maps fields) {
    const Maps input = run(std::move(fields), {}, {});
    Matrix signals;
    cut_signals(top, input, {1, 1, 0}, 0, input.count(), signals);
    return signals;
  };
  // The fields of higher layers are mostly zero, and would not fit in memory dense.
  if (top > 0) {
    return Vectors(make_in_blocks(count, dimension, Batch::kSize, 2 * thread_count(), [&](size_t done, size_t size) {
      const Matrix signals = signals_of(fields_of(done, size));
      SparseMatrix rows;
      for (size_t i = 0; i < size; ++i) rows.append(signals.row(i));
      return rows;
    }));
  }
  // Reading an image costs more than preparing a patch, so each image's patches are cut together.
  const std::vector<size_t> order = order_by_image(places, images.size());
  Matrix patches;
  patches.reshape(count, dimension);
  parallel_blocks(count, Batch::kSize, [&](size_t done, size_t size) {
    const auto some = transformed(std::span(order).subspan(done, size), [&](size_t i) { return places[i]; });
    const Matrix signals = signals_of(cut_fields(images, sizes.field, some));
    for (size_t i = 0; i < size; ++i) std::ranges::copy(signals.row(i), patches.row(order[done + i]).begin());
  });
  return Vectors(std::move(patches));
}

Maps read_images(const ImageSource& images, size_t first, size_t count, bool mirrored) {
  Maps maps(count, images.shape);
  // A device takes large batches, and would wait for one thread to resize or corrupt them.
  parallel_for(count, Stack::kGroup, [&](size_t i) { images.read(first + i, maps.values.row(i)); });
  if (mirrored) maps.mirror();
  return maps;
}

}  // namespace nomp::detail

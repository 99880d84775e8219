// The twin of Stack::run. Only images go to the device, and only pooled rows come back.
#include "nomp/opencl/stack_pass.h"

#include "nomp/base/lists.h"
#include "nomp/opencl/coder.h"

namespace nomp::detail::opencl {
namespace {

class Pass final : public DevicePass {
 public:
  Pass(Card& card, const Stack& stack, Shape image, std::span<const Tap> taps)
      : card_(card), stack_(stack), sizes_(lay_out(image, stack.layers())), taps_(taps) {}

  /// Brings the atoms to the device. False if there is no room for them, or for the work of one image.
  bool load(AtomCache& cache) {
    centre_.resize(sizes_.front().dimension);
    if (const auto whitening = stack_.preprocessor().whitening()) {
      centre_ = whitening->mean;
      whitening_ = cache.find(Dictionary(Vectors(whitening->matrix)));
      if (!whitening_) return false;
    }
    for (size_t layer = 0; layer < stack_.depth_for(taps_); ++layer) {
      if (!atoms_.emplace_back(cache.find(stack_.dictionary(layer)))) return false;
    }
    return image_bytes() <= card_.queue_bytes();
  }

  size_t batch_size(size_t images) const override { return card_.batch_size(images, image_bytes()); }
  size_t batches_at_once() const override { return Card::kWorkers; }

  std::vector<Pooled> features(const Maps& images) const override {
    std::vector<RegionPooler> poolers = stack_.poolers_for(images, taps_);
    card_.with_queue([&](Queue& queue) { run(queue, images, poolers); });
    return transformed(poolers, &RegionPooler::finish);
  }

  SparseMatrix top_signals(const Maps& fields) const override {
    SparseMatrix signals;
    card_.with_queue([&](Queue& queue) {
      signals = download_nonzeros(queue, cut_signals(queue, atoms_.size(), run(queue, fields, {})));
    });
    return signals;
  }

 private:
  /// The most scratch memory that any layer takes for one image.
  size_t image_bytes() const {
    size_t most = 0;
    for (size_t layer = 0; layer < std::min(atoms_.size() + 1, sizes_.size()); ++layer) {
      const LayerSizes& sizes = sizes_[layer];
      // A first layer's patch is there before and after its whitening, and once more at twice the length.
      size_t signal = (layer == 0 ? 4 : 1) * signal_stride(sizes.dimension) * sizeof(float);
      size_t readout = 0;
      if (layer < atoms_.size()) signal += atoms_[layer]->correlation_bytes();
      for (const Tap& tap : taps_) {
        if (tap.layer != layer) continue;
        readout = std::max(readout, (sizes.output.positions() * coder_of(tap).code_bytes()) +
                                        (2 * tap.regions.count() * sizes.output.channels * sizeof(float)));
      }
      const size_t maps = sizes.input.size() + (layer + 1 < sizes_.size() ? sizes_[layer + 1].input.size() : 0);
      most = std::max(most, (sizes.output.positions() * signal) + readout + (maps * sizeof(float)));
    }
    return most;
  }

  static const Coder& coder_of(const Tap& tap) { return dynamic_cast<const Coder&>(*tap.encoder); }

  /// Returns the maps that the layer above the last would read, one in each row.
  Rows run(Queue& queue, const Maps& images, std::span<RegionPooler> poolers) const {
    Rows maps = upload(queue, images.values, 0, images.count());
    for (size_t layer = 0; layer < atoms_.size(); ++layer) {
      const Correlated batch(queue, *atoms_[layer], cut_signals(queue, layer, maps));
      maps = {};
      if (taps_.empty() || layer + 1 < atoms_.size()) maps = next_input(queue, layer, batch.correlations);
      read_out(queue, layer, batch, poolers);
    }
    return maps;
  }

  Rows cut_signals(Queue& queue, size_t layer, const Rows& maps) const {
    const Wiring& wiring = stack_.layers()[layer];
    const auto& [input, output, dimension, field, step] = sizes_[layer];
    Rows patches = scratch_rows(queue, maps.count * output.positions(), dimension, signal_stride(dimension));
    queue.launch("cut_patches", patches.count, maps.memory, maps.stride, input.width, input.channels, wiring.patch,
                 wiring.stride, output.positions(), output.width, patches.memory, patches.stride);
    if (layer > 0) {
      normalize(queue, patches, lengths_of(queue, patches), patches);
    } else {
      normalize_contrast(queue, patches);
      if (whitening_) patches = whitening_->correlate(queue, patches, patches.stride);
    }
    if (!wiring.split_input) return patches;
    Rows split = scratch_rows(queue, patches.count, 2 * dimension, signal_stride(2 * dimension));
    queue.launch("split_signs", patches.count, patches.memory, dimension, patches.stride, split.memory, split.stride);
    return split;
  }

  void normalize_contrast(Queue& queue, const Rows& patches) const {
    const auto [epsilon, channel_means] = stack_.preprocessor().contrast();
    const size_t channels = channel_means ? sizes_.front().input.channels : 0;
    const Memory offsets = channel_means ? queue.scratch(patches.count * channels * sizeof(float)) : nullptr;
    if (channel_means) {
      queue.launch("centre_channels", divide_up(patches.count * channels, kGroup), patches.memory, patches.count,
                   patches.cols, patches.stride, channels, *channel_means, offsets);
    }
    queue.launch("normalize_contrast", divide_up(patches.count, kSummedRows), patches.memory, patches.count,
                 patches.cols, patches.stride, epsilon, channels, offsets, queue.upload<float>(centre_));
  }

  Rows next_input(Queue& queue, size_t layer, const Rows& correlations) const {
    const Wiring& next = stack_.layers()[layer + 1];
    const Shape below = sizes_[layer].output;
    const Shape pooled = sizes_[layer + 1].input;
    const Memory thresholds = queue.scratch(correlations.count * sizeof(float));
    queue.launch("ranked_values", correlations.count, correlations.memory, correlations.cols, correlations.stride,
                 stack_.layers()[layer].split_code, next.kept_of(below.channels), thresholds);
    Rows maps = scratch_rows(queue, correlations.count / below.positions(), pooled.size(), pooled.size());
    const size_t side = next.input_pool + next.input_overlap;
    queue.launch("pool_squares", maps.count * pooled.positions(), correlations.memory, correlations.cols,
                 correlations.stride, thresholds, below.height, below.width, side, next.input_pool,
                 next.input_pooling == Pooling::kMax ? 0 : 1 / static_cast<float>(side * side), pooled.height,
                 pooled.width, pooled.channels, maps.memory);
    return maps;
  }

  /// Taps with the same encoder share its codes.
  void read_out(Queue& queue, size_t layer, const Correlated& batch, std::span<RegionPooler> poolers) const {
    for (size_t first = 0; first < taps_.size(); ++first) {
      const auto shares_codes = [&](const Tap& tap) {
        return tap.layer == layer && tap.encoder == taps_[first].encoder;
      };
      if (!shares_codes(taps_[first]) || std::ranges::any_of(taps_.first(first), shares_codes)) continue;
      const Codes codes = coder_of(taps_[first]).code(queue, batch);
      for (size_t tap = first; tap < taps_.size(); ++tap) {
        if (shares_codes(taps_[tap])) pool(queue, codes, sizes_[layer].output, poolers[tap]);
      }
    }
  }

  static void pool(Queue& queue, const Codes& codes, Shape map, RegionPooler& pooler) {
    std::vector<int32_t> starts{0};
    std::vector<Entry> members;
    for (const auto& region : pooler.members()) {
      for (const auto [position, weight] : region) members.push_back({static_cast<int32_t>(position), weight});
      starts.push_back(static_cast<int32_t>(members.size()));
    }
    const Memory starts_memory = queue.upload<int32_t>(starts);
    const Memory members_memory = queue.upload<Entry>(members);
    const size_t regions = starts.size() - 1;
    Pooled& totals = pooler.totals();
    const Rows maxima = scratch_rows(queue, totals.maxima.rows() * regions, map.channels, map.channels);
    const Rows sums = scratch_rows(queue, maxima.count, map.channels, map.channels);
    if (codes.entries) {
      const SparseRows other(queue, codes.handed_back, 0, codes.handed_back.rows());
      queue.launch("pool_sparse", maxima.count, codes.entries, codes.entries_per_row, map.positions(), regions,
                   map.channels, starts_memory, members_memory, maxima.memory, sums.memory, other.starts, other.indices,
                   other.values);
    } else {
      const Rows& dense = codes.dense;
      queue.launch("pool_dense", maxima.count * dense.stride / kGroup, dense.memory, dense.cols, dense.stride,
                   map.positions(), regions, map.channels, starts_memory, members_memory, maxima.memory, sums.memory);
    }
    download(queue, maxima, totals.maxima.values().data());
    download(queue, sums, totals.means.values().data());
  }

  Card& card_;
  const Stack& stack_;
  std::vector<LayerSizes> sizes_;
  std::span<const Tap> taps_;
  /// What is subtracted from a patch before its whitening.
  std::vector<float> centre_;
  std::shared_ptr<ResidentAtoms> whitening_;
  /// Of the layers that run.
  std::vector<std::shared_ptr<ResidentAtoms>> atoms_;
};

}  // namespace

std::unique_ptr<DevicePass> make_pass(Card& card, AtomCache& cache, const Stack& stack, Shape image,
                                      std::span<const Tap> taps) {
  // Such options have no kernels.
  if (std::ranges::any_of(stack.layers(), [](const Wiring& layer) { return !layer.input_options.empty(); }))
    return nullptr;
  auto pass = std::make_unique<Pass>(card, stack, image, taps);
  if (!pass->load(cache)) return nullptr;
  return pass;
}

}  // namespace nomp::detail::opencl

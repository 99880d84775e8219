#include "nomp/model/predictor.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/base/text.h"
#include "nomp/classify/vote.h"
#include "nomp/network/cost.h"

namespace nomp::detail {
namespace {

/// Dense rows are handed on in blocks of about this many values.
constexpr size_t kBlockValues = size_t{16} << 20;

/// Enough to keep all threads busy.
size_t images_at_once() { return 8 * Stack::kGroup * thread_count(); }

/// The size of the images is the one thing that a model's file does not pay for in bytes.
double bytes_to_run(const TrainedStack& stack, Shape image) {
  const auto sizes = lay_out(image, stack.wirings());
  double bytes = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const auto& [wiring, atoms, gains, readout] = stack.layers[i];
    const double entries = static_cast<double>(atoms.rows()) * static_cast<double>(atoms.cols());
    const double density = atoms.is_sparse() ? static_cast<double>(atoms.sparse().values.size()) / (entries + 1) : 1;
    const LayerCosts costs(wiring, sizes[i], i == 0, density, readout ? &*readout->encoder : nullptr);
    bytes += costs.bytes() +
             (readout ? costs.readout_bytes(readout->regions, 2 * images_at_once(), count_shifts(stack.shift)) : 0);
  }
  return bytes;
}

Stack build_stack(const TrainedStack& trained, Shape image, uint64_t most_bytes) {
  if (const double bytes = bytes_to_run(trained, image); bytes > static_cast<double>(most_bytes)) {
    refuse("the model would need about {} of memory for its images of {} × {}, but there is {}: lower --threads",
           format_size(bytes), image.height, image.width, format_size(static_cast<double>(most_bytes)));
  }
  auto dictionaries =
      transformed(trained.layers, [](const TrainedLayer& layer) { return Dictionary(layer.atoms, layer.gains); });
  return {Preprocessor(trained.contrast, trained.whitening), trained.wirings(), std::move(dictionaries)};
}

void require_no_overflow(const Matrix& results) {
  if (!std::ranges::all_of(results.values(), [](float value) { return std::isfinite(value); }))
    refuse("the model's numbers overflow on these images: the model may be damaged");
}

}  // namespace

Extractor::Extractor(const TrainedStack& trained, Shape image, uint64_t most_bytes)
    : stack_(build_stack(trained, image, most_bytes)), features_(trained.count_features()), shift_(trained.shift) {
  for (size_t layer = 0; layer < trained.layers.size(); ++layer) {
    const std::optional<Readout>& readout = trained.layers[layer].readout;
    if (!readout) continue;
    taps_.push_back({layer, readout->encoder->prepare(stack_.dictionary(layer)), readout->regions});
    poolings_.push_back(readout->pooling);
  }
}

FeatureBlock Extractor::extract(const ImageSource& images, size_t first, size_t count, bool with_mirrored) const {
  const auto payloads = std::make_shared<std::array<std::vector<std::string>, 2>>();
  FeatureBlock block{.owner = payloads};
  for (size_t side = 0; side < (with_mirrored ? 2 : 1); ++side) {
    payloads->at(side) = extract_shards(stack_, taps_, images, first, count, side == 1, shift_, [](size_t) {});
    for (const std::string& payload : payloads->at(side))
      (side == 1 ? block.mirrored : block.own).emplace_back(payload);
  }
  return block;
}

void Extractor::visit(const ImageSource& images, size_t first, size_t count, bool averages_mirror,
                      const RowVisitor& visitor) const {
  for (size_t done = 0; done < count; done += images_at_once()) {
    const size_t size = std::min(images_at_once(), count - done);
    const FeatureBlock block = extract(images, first + done, size, averages_mirror);
    visit_rows({&block, 1}, first_numbers(size), averages_mirror ? View::kAveraged : View::kOwn, poolings_,
               [&](size_t image, SparseRow row) { visitor(done + image, row); });
  }
}

size_t Extractor::unconverged() const {
  size_t count = 0;
  for (const Tap& tap : taps_) count += tap.encoder->unconverged();
  return count;
}

std::vector<Matrix> score_images(const TrainedModel& model, const ImageSource& images, uint64_t most_bytes,
                                 Progress& progress, const std::function<void(size_t, size_t, SparseRow)>& see_row) {
  std::vector<Matrix> all;
  size_t unconverged = 0;
  std::atomic<size_t> done = 0;
  for (const TrainedStack& stack : model.stacks) {
    const Extractor extractor(stack, model.input_format.shape(), most_bytes);
    const auto rows = [&](const RowVisitor& visitor) {
      extractor.visit(images, 0, images.count, model.input_format.averages_mirror, [&](size_t image, SparseRow row) {
        visitor(image, row);
        if (see_row) see_row(all.size(), image, row);
        progress.update("predicting",
                        static_cast<double>(++done) / static_cast<double>(images.count * model.stacks.size()));
      });
    };
    require_no_overflow(all.emplace_back(stack.classifier.score(images.count, rows)));
    unconverged += extractor.unconverged();
  }
  progress.finish();
  progress.count_unconverged(unconverged);
  return all;
}

std::vector<Prediction> decide(std::span<const Matrix> stack_scores) {
  std::vector<Prediction> predictions;
  for (const uint32_t label : vote(stack_scores)) {
    double total = 0;
    for (const Matrix& scores : stack_scores) total += scores(predictions.size(), label);
    predictions.push_back({label, static_cast<float>(total / static_cast<double>(stack_scores.size()))});
  }
  return predictions;
}

Matrix mean_scores(std::span<const Matrix> stack_scores) {
  Matrix mean(stack_scores.front().rows(), stack_scores.front().cols());
  for (const Matrix& scores : stack_scores) {
    for (size_t i = 0; i < mean.values().size(); ++i)
      mean.values()[i] += scores.values()[i] / static_cast<float>(stack_scores.size());
  }
  return mean;
}

Matrix mean_probabilities(std::span<const Matrix> stack_scores) {
  return mean_scores(transformed(stack_scores, to_probabilities));
}

void compute_features(const TrainedStack& stack, const InputFormat& input_format, const ImageSource& images,
                      uint64_t most_bytes, Progress& progress, const std::function<void(const Matrix&)>& take) {
  const Extractor extractor(stack, input_format.shape(), most_bytes);
  const Scaling& scaling = stack.classifier.scaling;
  const size_t features = scaling.inverse_maxima.size();
  const size_t block = std::max(Stack::kGroup * thread_count(), kBlockValues / features);
  std::atomic<size_t> done = 0;
  for (size_t first = 0; first < images.count; first += block) {
    Matrix rows(std::min(block, images.count - first), features);
    extractor.visit(images, first, rows.rows(), input_format.averages_mirror, [&](size_t image, SparseRow row) {
      for (size_t i = 0; i < row.size(); ++i)
        rows(image, row.indices[i]) = scaling.apply(row.indices[i], row.values[i]);
      progress.update("features", static_cast<double>(++done) / static_cast<double>(images.count));
    });
    require_no_overflow(rows);
    take(rows);
  }
  progress.finish();
  progress.count_unconverged(extractor.unconverged());
}

}  // namespace nomp::detail

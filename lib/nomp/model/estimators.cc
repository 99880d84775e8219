// The public classes. Each call is one or two of the library's own.
#include <algorithm>

#include "nomp/base/check.h"
#include "nomp/base/device.h"
#include "nomp/base/machine.h"
#include "nomp/base/parallel.h"
#include "nomp/classify/vote.h"
#include "nomp/images/resize.h"
#include "nomp/model/arguments.h"
#include "nomp/model/model_file.h"
#include "nomp/model/predictor.h"
#include "nomp/model/training.h"
#include "nomp/network/learning.h"

namespace nomp {

using namespace detail;

namespace {

void require_fitted(bool is_fitted) {
  if (!is_fitted) refuse("nothing has been learned yet: call fit first");
}

/// A caller fills the members, so nothing else has checked them.
void require_whole(const SparseMatrix& rows) {
  if (rows.starts.empty() || rows.starts.front() != 0 || !std::ranges::is_sorted(rows.starts) ||
      rows.starts.back() != rows.values.size() || rows.indices.size() != rows.values.size())
    refuse("the rows' starts must rise from 0 to their number of values, which is that of their indices");
  for (size_t i = 0; i < rows.rows(); ++i) {
    const auto [indices, values] = rows.row(i);
    if (std::ranges::adjacent_find(indices, std::greater_equal()) != indices.end() ||
        (!indices.empty() && indices.back() >= rows.cols))
      refuse("the indices of row {} (counted from 0) must rise, and stay below its {} columns", i, rows.cols);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
      refuse("row {} (counted from 0) has a value that is not finite", i);
  }
}

/// Equal rows must be held out together, or validation would reward learning them by heart.
std::vector<size_t> groups_of_equal_rows(const SparseMatrix& rows) {
  std::map<uint64_t, size_t> first;
  std::vector<size_t> copies;
  for (size_t i = 0; i < rows.rows(); ++i)
    copies.push_back(first.emplace(checksum(bytes_of(rows.row(i).values), checksum(bytes_of(rows.row(i).indices))), i)
                         .first->second);
  return first.size() < rows.rows() ? copies : std::vector<size_t>();
}

RowSource source_of(const SparseMatrix& rows) {
  return [&rows](const RowVisitor& visitor) { parallel_for(rows.rows(), [&](size_t i) { visitor(i, rows.row(i)); }); };
}

std::vector<Matrix> scores_of(const TrainedModel& model, const Device* device, const Images& images) {
  const ImageSource framed = to_source(images, model.input_format.framed);
  const Shape shape = model.input_format.shape();
  const ImageSource resized{framed.count, shape, [&](size_t image, std::span<float> pixels) {
                              std::vector<float> whole(framed.shape.size());
                              framed.read(image, whole);
                              resize(whole, framed.shape, pixels, shape, model.input_format.enlarging);
                            }};
  Progress silent;
  return computed_on(
      device, [&] { return score_images(model, shape == framed.shape ? framed : resized, memory_size(), silent); });
}

}  // namespace

struct ImageFeatures::Parts {
  ModelRecipe recipe;
  uint64_t seed;
  const Device* device;
  Shape shape{};
  std::optional<Extractor> extractor{};
};

ImageFeatures::ImageFeatures(const std::vector<LayerOptions>& layers, uint64_t seed, const std::string& device)
    : parts_(std::make_shared<const Parts>(
          Parts{to_recipe({.layers = layers, .seed = seed}), seed, open_device(device)})) {}

ImageFeatures& ImageFeatures::fit(const Images& images) {
  const ImageSet set = to_image_set(images);
  const auto parts = std::make_shared<Parts>(Parts{parts_->recipe, parts_->seed, parts_->device, set.shape()});
  parts->recipe.require_feasible(set.shape());
  with_device(parts->device, [&] {
    const Stack stack = learn_stack(parts->recipe.layers, set, parts->seed);
    parts->extractor.emplace(to_trained(stack, parts->recipe, Pooling::kMax), set.shape(), memory_size());
  });
  parts_ = parts;
  return *this;
}

SparseMatrix ImageFeatures::transform(const Images& images) const {
  require_fitted(parts_->extractor.has_value());
  const ImageSource source = to_source(images, parts_->shape);
  std::vector<SparseMatrix> rows(source.count);
  parts_->extractor->visit(source, 0, source.count, false,
                           [&](size_t image, SparseRow row) { rows[image].append(row); });
  return concatenate(std::move(rows), parts_->extractor->features());
}

struct Classifier::Parts {
  ClassifierRecipe recipe;
  uint64_t seed;
  const Device* device;
  std::optional<TrainedClassifier> trained{};
};

Classifier::Classifier(const ClassifierOptions& options, uint64_t seed, const std::string& device) {
  const Settings given = to_settings(options);
  Fields visit = Fields::reading(given);
  ClassifierRecipe recipe;
  recipe.fields(visit);
  visit.require_all_used("the classifier " + recipe.method->name());
  parts_ = std::make_shared<const Parts>(Parts{recipe, seed, open_device(device)});
}

Classifier& Classifier::fit(const SparseMatrix& rows, std::span<const uint32_t> labels) {
  require_whole(rows);
  if (rows.values.empty()) refuse("every value of the rows is zero");
  const TrainingSet set{.features = rows.cols,
                        .classes = count_classes(labels, rows.rows()),
                        .labels = {labels.begin(), labels.end()},
                        .groups = groups_of_equal_rows(rows),
                        .variants = {source_of(rows)}};
  ClassifierRecipe recipe = parts_->recipe;
  recipe.method->shape = {rows.rows(), 3 * rows.values.size() > 2 * rows.rows() * rows.cols};
  const uint64_t seed = parts_->seed;
  TrainedClassifier trained = computed_on(
      parts_->device, [&] { return train_classifier(set, recipe, {.seed = seed, .most_bytes = memory_size()}); });
  parts_ = std::make_shared<const Parts>(Parts{recipe, seed, parts_->device, std::move(trained)});
  return *this;
}

Matrix Classifier::scores(const SparseMatrix& rows) const {
  require_fitted(parts_->trained.has_value());
  require_whole(rows);
  const size_t features = parts_->trained->scaling.inverse_maxima.size();
  if (rows.cols != features) refuse("the rows have {} columns, but those given to fit had {}", rows.cols, features);
  return computed_on(parts_->device, [&] { return parts_->trained->score(rows.rows(), source_of(rows)); });
}

std::vector<uint32_t> Classifier::predict(const SparseMatrix& rows) const { return vote(std::array{scores(rows)}); }

Matrix Classifier::probabilities(const SparseMatrix& rows) const {
  require_probabilities(parts_->recipe.method->scores_log_odds());
  return to_probabilities(scores(rows));
}

struct Model::Parts : TrainedModel {
  const Device* device;
};

Model Model::fit(const Images& images, std::span<const uint32_t> labels, const ModelOptions& options,
                 std::vector<std::string> class_names) {
  const ModelRecipe recipe = to_recipe(options);
  const Device* device = open_device(options.device);
  const size_t classes = count_classes(labels, to_source(images).count);
  if (!class_names.empty() && class_names.size() != classes)
    refuse("there are {} names for {} classes", class_names.size(), classes);
  while (class_names.size() < classes) class_names.push_back(std::to_string(class_names.size()));
  const ImageSet set = to_image_set(images, labels);
  recipe.require_feasible(set.shape());

  Parts model{TrainedModel{.provenance = "\n[settings]\n" + to_settings(options).to_toml(),
                           .class_names = std::move(class_names),
                           .input_format = InputFormat{.framed = set.shape(),
                                                       .averages_mirror = recipe.mirror == Mirror::kAveraged,
                                                       .range = range_of(images)}},
              device};
  Fields encoders = Fields::writing();
  for (const size_t number : recipe.seen) {
    Chosen<EncoderMethod> encoder = recipe.layers[number - 1].encoder;
    encoders.method("encoder", encoder);
  }
  model.versions = encoders.versions();
  for (size_t member = 0; member < recipe.vote; ++member)
    model.stacks.push_back(
        computed_on(model.device, [&] { return train_stack(recipe, set, classes, options.seed, member); }));
  return Model(std::make_shared<const Parts>(std::move(model)));
}

Model Model::load(const fs::path& path, const std::string& device) {
  return Model(std::make_shared<const Parts>(Parts{read_model(path), open_device(device)}));
}

void Model::save(const fs::path& path) const { write_model(path, *parts_); }

const std::vector<std::string>& Model::class_names() const { return parts_->class_names; }

std::vector<uint32_t> Model::predict(const Images& images) const {
  return vote(scores_of(*parts_, parts_->device, images));
}

Matrix Model::probabilities(const Images& images) const {
  require_probabilities(parts_->gives_probabilities());
  return mean_probabilities(scores_of(*parts_, parts_->device, images));
}

}  // namespace nomp

// Stacks and models cross as the bytes of a model file, which every later release opens, in a pickle too.
#include "images.h"

#include "harness/data/data_options.h"
#include "harness/data/pictures/picture_folder.h"
#include "harness/io/readable_name.h"
#include "nomp/base/check.h"
#include "nomp/base/machine.h"
#include "nomp/base/text.h"
#include "nomp/classify/vote.h"
#include "nomp/model/arguments.h"
#include "nomp/model/model_file.h"
#include "nomp/model/training.h"
#include "nomp/network/learning.h"

namespace nomp::detail {
namespace {

using Names = std::vector<std::string>;

PictureList training_pictures(const Pictures& given) {
  if (const auto* array = std::get_if<NpyReader>(&given)) return PictureList::of_array(*array);
  const auto& paths = std::get<std::vector<fs::path>>(given);
  if (paths.size() == 1 && to_lower(paths[0].extension().string()) == ".npy")
    return PictureList::of_array(NpyReader(paths[0]));
  PictureList list{.where = paths.size() == 1 ? paths[0].string() : "the paths"};
  for (const fs::path& path : paths) {
    if (std::error_code unreadable; !fs::exists(path, unreadable)) refuse("there is no {}", path.string());
    for (fs::path& file : list_pictures(path)) list.files.push_back(std::move(file));
  }
  return list;
}

/// A stack's recipe and its training images.
struct Lesson {
  Lesson(const Pictures& pictures, const Texts& settings, Progress& progress) {
    const PictureList list = training_pictures(pictures);
    const Settings given = parse_settings(settings).values;
    Settings layers = given;
    for (const char* key : {"data.size", "data.enlarge", "data.fit", "data.range"}) layers.erase(key);
    recipe = to_recipe(layers, seed);
    const auto data = read_fields<DataOptions>(given.under("data.").set("path", list.where));
    const auto [read, range] = read_training_images(list, data.own_request(), progress);
    images = read;
    input_format = {.framed = images.shape(), .framing = data.framing, .enlarging = data.enlarging, .range = range};
  }

  uint64_t seed = ModelOptions().seed;
  ModelRecipe recipe;
  ImageSet images;
  InputFormat input_format;
};

nb::bytes learn_features(const Call& call, const Pictures& pictures, const Texts& settings) {
  const std::string bytes = call.run([&] {
    const auto [seed, recipe, images, input_format] = Lesson(pictures, settings, call.remarks);
    recipe.require_feasible(images.shape());
    TrainedStack stack = to_trained(learn_stack(recipe.layers, images, seed, &call.remarks), recipe, Pooling::kMax);
    const size_t features = stack.count_features();
    stack.classifier = {Scaling{std::vector<float>(features, 1)}, make_linear_scorer(Matrix(features + 1, 0))};
    return to_bytes({.input_format = input_format, .stacks = {stack}});
  });
  return nb::bytes(bytes.data(), bytes.size());
}

Numpy<float> sample_patches(const Call& call, const Pictures& pictures, const Texts& settings) {
  return to_numpy(call.run([&] {
    const auto [seed, recipe, images, input_format] = Lesson(pictures, settings, call.remarks);
    require_feasible(recipe.layers, {}, images.shape());
    const LayerRecipe& first = recipe.layers.front();
    return draw_patches(learn_preprocessor(first, images, seed), first, images, seed).dense();
  }));
}

/// Its bytes, its classes, and any algorithm that has changed since it was trained.
std::tuple<nb::bytes, Names, std::string> open_model(const fs::path& path) {
  const TrainedModel model = read_model(path);
  const std::string bytes = to_bytes(model);
  return {nb::bytes(bytes.data(), bytes.size()), transformed(model.class_names, readable_name),
          changed_algorithm(model.versions)};
}

std::vector<nb::bytes> names_of_pictures(const GivenPictures& pictures) {
  return transformed(first_numbers(pictures.size()), [&](size_t i) { return nb::bytes(pictures.name(i).c_str()); });
}

/// Names, labels, and either probabilities or scores.
std::tuple<std::vector<nb::bytes>, Numpy<uint32_t>, Numpy<float>> predict(const Call& call, const nb::bytes& bytes,
                                                                          const Pictures& given,
                                                                          const std::vector<double>& range,
                                                                          bool with_probabilities) {
  const TrainedModel model = parse_model_bytes(bytes);
  if (with_probabilities) require_probabilities(model.gives_probabilities());
  const GivenPictures pictures =
      call.run([&] { return open_pictures(given, model.input_format, range, call.remarks); });
  const std::vector<Matrix> scores =
      call.run([&] { return score_images(model, pictures.source(), memory_size(), call.remarks); });
  return {names_of_pictures(pictures), to_numpy(vote(scores)),
          to_numpy(with_probabilities ? mean_probabilities(scores) : mean_scores(scores))};
}

/// Names and rows. `stack` counts from 1.
std::tuple<std::vector<nb::bytes>, Csr> features(const Call& call, const nb::bytes& bytes, const Pictures& given,
                                                 const std::vector<double>& range, int64_t stack) {
  const TrainedModel model = parse_model_bytes(bytes);
  const TrainedStack& chosen = stack_of(model, stack);
  const GivenPictures pictures =
      call.run([&] { return open_pictures(given, model.input_format, range, call.remarks); });
  SparseMatrix rows = call.run([&] {
    SparseMatrix all{.cols = chosen.count_features()};
    compute_features(chosen, model.input_format, pictures.source(), memory_size(), call.remarks,
                     [&](const Matrix& block) {
                       for (size_t row = 0; row < block.rows(); ++row) all.append(block.row(row));
                     });
    return all;
  });
  return {names_of_pictures(pictures), to_csr(std::move(rows))};
}

}  // namespace

TrainedModel parse_model_bytes(const nb::bytes& bytes) {
  return parse_model({bytes.c_str(), bytes.size()}, "the model", 0);
}

const TrainedStack& stack_of(const TrainedModel& model, int64_t stack) {
  require(stack >= 1 && stack <= std::ssize(model.stacks), "stack", stack,
          "the model's stacks are numbered from 1 to {}", model.stacks.size());
  return model.stacks[static_cast<size_t>(stack - 1)];
}

GivenPictures open_pictures(const Pictures& pictures, const InputFormat& input_format, const std::vector<double>& range,
                            Progress& progress) {
  GivenOptions options;
  if (!range.empty()) options.range = to_scale("range", range);
  return std::visit([&](const auto& given) { return GivenPictures(given, input_format, options, progress); }, pictures);
}

void bind_images(nb::module_& module) {
  module.def("learn_features", learn_features);
  module.def("sample_patches", sample_patches);
  module.def("open_model", open_model);
  module.def("predict", predict);
  module.def("features", features);
  bind_inspection(module);
}

}  // namespace nomp::detail

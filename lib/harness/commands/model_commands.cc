#include "harness/commands/cell_arguments.h"
#include "harness/commands/given_pictures.h"
#include "harness/commands/interrupt.h"
#include "harness/commands/labelled_pictures.h"
#include "harness/commands/output.h"
#include "harness/commands/resources.h"
#include "harness/commands/training.h"
#include "harness/data/own/path_list.h"
#include "harness/io/escape.h"
#include "harness/io/npy.h"
#include "nomp/base/check.h"
#include "nomp/model/model_file.h"

namespace nomp::commands {

using namespace detail;

namespace {

/// A spec's inputs are too many to list, so a model replaces only a model.
void require_replaceable(const fs::path& out) {
  if (fs::exists(out) && !kModelMark.starts_with(MappedFile(out).bytes().substr(0, kModelMark.size())))
    refuse("--out is {}, which exists and is not a model: give another name, or remove it first", out.string());
}

std::vector<std::string> inputs_of(const PredictArguments& arguments) {
  std::vector<std::string> inputs = arguments.paths;
  inputs.push_back(arguments.model);
  return inputs;
}

TrainedModel open_model(const PredictArguments& arguments, Progress& progress) {
  TrainedModel model = read_model(arguments.model);
  if (const std::string change = changed_algorithm(model.versions); !change.empty())
    progress.say(
        fmt::format("The results may differ from those of the run that made {}: {}.", arguments.model, change));
  return model;
}

GivenOptions picture_options(const PredictArguments& arguments) {
  GivenOptions options{.skip_broken = arguments.skip_broken};
  if (!arguments.range.empty()) options.range = to_scale("--range", arguments.range);
  return options;
}

GivenPictures pictures_of(const PredictArguments& arguments, const TrainedModel& model, Progress& progress) {
  return {{arguments.paths.begin(), arguments.paths.end()}, model.input_format, picture_options(arguments), progress};
}

/// Returns the stack's index, counted from 0.
size_t chosen_stack(const PredictArguments& arguments, const TrainedModel& model) {
  if (arguments.stack > model.stacks.size())
    refuse("--stack is {}, but {} has only {}", arguments.stack, arguments.model, model.stacks.size());
  return arguments.stack - 1;
}

Settings data_settings(const std::vector<std::string>& sets) {
  Settings settings;
  for (const std::string& text : sets) {
    const auto [key, value] = split_assignment("--set", text);
    if (!key.starts_with("data."))
      refuse("--set {}: the model is already trained, so only settings that begin with \"data.\" can be given", key);
    settings.merge(parse_setting(key, value, "--set " + text).values.under("data."));
  }
  return settings;
}

}  // namespace

Exit train(const TrainArguments& arguments, const Resources& resources) {
  require_writable(arguments.out, {arguments.spec});
  require_replaceable(arguments.out);
  ConsoleProgress progress;
  const Cache cache = open_cache(resources);
  DataLoader data = open_data(resources, cache, &progress, true);
  exit_on_interrupt("\nInterrupted. The same command takes up the work where it stopped.\n");
  const Trained trained = train_model(
      options_of(arguments), {cache, data, memory_limit(resources), choose_device(resources.device)}, progress);
  progress.count_unconverged(trained.unconverged);
  write_model(arguments.out, trained.model);
  fmt::print("accuracy {:.2f}% on {} test images{}\n", trained.accuracy, trained.images_scored,
             trained.draw.empty() ? "" : ", for " + trained.draw);
  std::fflush(stdout);
  progress.say(fmt::format("The model is in {} ({}).", arguments.out,
                           format_size(static_cast<double>(fs::file_size(arguments.out)))));
  return Exit::kDone;
}

Exit predict(const PredictArguments& arguments) {
  if (arguments.out) {
    require_writable(*arguments.out, inputs_of(arguments));
    require_ending("--out", *arguments.out, {".csv"});
  }
  ConsoleProgress progress;
  const TrainedModel model = open_model(arguments, progress);
  const GivenPictures pictures = pictures_of(arguments, model, progress);
  const std::vector<Matrix> scores = score_images(model, pictures.source(), memory_size(), progress);
  const std::vector<Prediction> predictions = decide(scores);
  const Matrix probabilities = model.gives_probabilities() ? mean_probabilities(scores) : Matrix();
  std::string csv = "path,label,score";
  for (size_t label = 0; label < probabilities.cols(); ++label)
    csv += "," + csv_field("P(" + model.class_names[label] + ")");
  csv += '\n';
  for (size_t i = 0; i < predictions.size(); ++i) {
    csv += fmt::format("{},{},{}", csv_path(pictures.name(i)), csv_field(model.class_names[predictions[i].label]),
                       predictions[i].score);
    for (size_t label = 0; label < probabilities.cols(); ++label) csv += fmt::format(",{}", probabilities(i, label));
    csv += '\n';
  }
  if (arguments.out) {
    write_file(*arguments.out, csv);
  } else {
    fmt::print("{}", csv);
  }
  return Exit::kDone;
}

Exit features(const PredictArguments& arguments) {
  const fs::path out = arguments.out.value();
  const fs::path listing = path_list_beside(out);
  require_writable(out, inputs_of(arguments));
  require_ending("--out", out, {".npy"});
  require_writable(listing, inputs_of(arguments));
  constexpr std::string_view kHeading = "row,path\n";
  if (fs::exists(listing) && !MappedFile(listing).bytes().starts_with(kHeading))
    refuse("the paths would replace {}, which nomp did not write: move it away, or give another --out",
           listing.string());
  ConsoleProgress progress;
  const TrainedModel model = open_model(arguments, progress);
  const TrainedStack& stack = model.stacks[chosen_stack(arguments, model)];
  const GivenPictures pictures = pictures_of(arguments, model, progress);

  const size_t width = stack.classifier.scaling.inverse_maxima.size();
  NpyWriter rows(out, pictures.size(), width);
  compute_features(stack, model.input_format, pictures.source(), memory_size(), progress,
                   [&](const Matrix& block) { rows.append(block); });
  std::string csv(kHeading);
  for (size_t i = 0; i < pictures.size(); ++i) csv += fmt::format("{},{}\n", i, csv_path(pictures.name(i)));
  // Both are written before either appears, so that a full disk cannot pair new rows with old paths.
  AtomicFile paths(listing);
  paths.write(csv);
  rows.commit();
  paths.commit();
  fmt::print("{} rows of {} features in {}, and their paths in {}\n", pictures.size(), width, out.string(),
             listing.string());
  return Exit::kDone;
}

Exit inspect(const PredictArguments& arguments, const Resources& resources) {
  const fs::path out = arguments.out.value();
  require_writable(out, inputs_of(arguments));
  require_ending("--out", out, {".html"});
  ConsoleProgress progress;
  const TrainedModel model = open_model(arguments, progress);
  const size_t stack = chosen_stack(arguments, model);
  DataLoader loader(resources.data, &progress);
  const LabelledPictures pictures = find_labelled_pictures(
      {arguments.paths, data_settings(arguments.sets), picture_options(arguments)}, model, loader, progress);
  const Inspection inspection = inspect_model(model, stack, pictures, memory_size(), progress);
  const std::string page = inspection_page(model, fs::path(arguments.model).filename().string(), pictures, inspection);
  write_file(out, page);
  fmt::print("{}\nThe page is {} ({}). It holds {} of those pictures.\n", pictures.description, out.string(),
             format_size(static_cast<double>(page.size())), inspection.selection.pictures.size());
  return Exit::kDone;
}

}  // namespace nomp::commands

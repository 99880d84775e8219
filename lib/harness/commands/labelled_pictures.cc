#include "harness/commands/labelled_pictures.h"

#include <algorithm>

#include "harness/data/own/class_folders.h"
#include "harness/data/own/class_names.h"
#include "harness/data/own/names.h"
#include "harness/data/own/own_layout.h"
#include "harness/data/own/sheet.h"
#include "harness/data/pictures/picture_folder.h"
#include "harness/io/readable_name.h"
#include "harness/io/toml_file.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

constexpr std::array<std::string_view, 6> kLayoutKeys{"train",          "validation",   "test",
                                                      "picture_column", "label_column", "split_column"};

/// Returns the model's provenance under dotted keys. That is text for people, so it may be anything.
Settings read_provenance(const TrainedModel& model) {
  Settings settings;
  try {
    for_each_leaf(parse_toml(model.provenance, "the model"), [&](const std::string& key, const toml::node& node) {
      if (const std::optional<Value> value = to_value(node)) settings.set(key, *value);
    });
  } catch (const InputError&) {
    return {};
  }
  return settings;
}

class PictureFinder {
 public:
  PictureFinder(const PictureRequest& request, const TrainedModel& model, DataLoader& loader, Progress& progress)
      : request_(request),
        model_(model),
        loader_(loader),
        progress_(progress),
        path_(request.paths.front()),
        where_(join_some(transformed(request.paths, readable_name), 3)),
        provenance_(read_provenance(model)),
        trained_on_(provenance_.under("settings.data.")) {
    trained_on_.erase("fingerprint");
    for (uint32_t label = 0; label < model.class_names.size(); ++label) {
      labels_[readable_name(model.class_names[label])] = label;
      if (const std::string key = group_key(model.class_names[label]); !key.empty()) labels_.emplace(key, label);
    }
  }

  LabelledPictures find() {
    std::error_code unreadable;
    const bool is_one = request_.paths.size() == 1;
    const bool exists = fs::exists(path_, unreadable);
    if (is_one && !exists && std::ranges::count(dataset_names(), path_.string()) > 0) return published();
    const bool is_folder = fs::is_directory(path_, unreadable);
    const std::string ending = to_lower(path_.extension().string());
    if (!is_one || !exists || !(is_folder || is_named_like_table(path_) || ending == ".txt" || ending == ".npz")) {
      require_only({}, "is not one data set");
      return plain("");
    }

    require_only(kLayoutKeys, "is a data set of your own");
    Settings layout = is_named_like_training_data() ? trained_on_ : Settings();
    layout.merge(request_.data).set("path", path_.string());
    if (auto pictures = held_out(layout)) return std::move(*pictures);
    PictureTable table;
    try {
      OwnLocation location = read_fields<DataOptions>(layout).layout;
      location.path = path_;
      location.skip_broken = request_.options.skip_broken;
      table = read_picture_table(location);
    } catch (const InputError& cause) {
      if (!is_folder || !request_.data.empty() || list_pictures(path_).empty()) throw;
      return plain(cause.what());
    }
    const auto has_class = [&](const PictureRow& row) { return label_of(row.label).has_value(); };
    if (is_folder && table.files_read.empty() && std::ranges::none_of(table.rows, has_class))
      return plain("none of its folders is named like a class of the model");
    return listed(table);
  }

 private:
  void require_only(std::span<const std::string_view> keys, std::string_view reason) const {
    for (const auto& [key, value] : request_.data.values()) {
      if (std::ranges::count(keys, key) == 0) refuse("data.{} does not apply to {}, which {}", key, where_, reason);
    }
  }

  bool was_trained_with(std::string_view key, std::string_view value) const {
    return trained_on_.has(key) && trained_on_.at(key) == Value(std::string(value));
  }

  /// A model keeps only the name of its data. Names such as ".." could stand for any folder.
  bool is_named_like_training_data() const {
    if (!trained_on_.has("path")) return false;
    const auto last_name = [](const fs::path& path) { return (path / "").lexically_normal().parent_path().filename(); };
    const fs::path name = last_name(to_display(trained_on_.at("path")));
    return name.empty() || name == "." || name == ".." || name == last_name(fs::absolute(path_));
  }

  /// Names that differ only in case, or in how a number is written, are one class.
  std::optional<uint32_t> label_of(const std::string& name) const {
    auto found = labels_.find(readable_name(name));
    if (found == labels_.end()) found = labels_.find(group_key(name));
    return found == labels_.end() ? std::nullopt : std::optional(found->second);
  }

  /// `classes` has a name for each picture. One that the model lacks is no label.
  LabelledPictures with_labels(LabelledPictures pictures, const std::vector<std::string>& classes) const {
    std::map<std::string, std::optional<uint32_t>> known;
    for (const std::string& name : classes) {
      if (!known.contains(name)) known[name] = label_of(name);
      pictures.labels.push_back(known[name]);
    }
    const auto unlabelled = static_cast<size_t>(std::ranges::count(pictures.labels, std::optional<uint32_t>()));
    if (unlabelled > 0 && unlabelled < classes.size())
      pictures.description += fmt::format(" {} of them have no class that the model knows.", unlabelled);
    return pictures;
  }

  LabelledPictures test_split(const Dataset& data, const ImageSet& test, std::string description) const {
    LabelledPictures pictures{
        {test.size(), test.shape(), [test](size_t image, std::span<float> pixels) { test.read(image, pixels); }},
        {},
        {},
        std::move(description)};
    std::vector<std::string> classes;
    for (size_t image = 0; image < test.size(); ++image) {
      pictures.names.push_back(name_of_image(data, "test", image).path);
      classes.push_back(data.class_names[test.labels()[image]]);
    }
    return with_labels(std::move(pictures), classes);
  }

  LabelledPictures published() const {
    require_only(std::array<std::string_view, 1>{"test_per_class"}, "is a published data set");
    if (request_.options.range) refuse("--range does not apply to {}, which is a published data set", where_);
    Settings settings;
    if (was_trained_with("name", where_)) settings.copy(trained_on_, {"test_per_class"});
    settings.merge(request_.data).set("name", where_).set("unlabeled", 0);
    const Dataset& data = loader_.get(read_fields<DataOptions>(settings));
    const Shape wanted = model_.input_format.shape();
    const ImageSet test =
        data.test.shape() == wanted ? data.test : data.test.resized(wanted.height, model_.input_format.enlarging);
    if (test.shape() != wanted) {
      refuse("{} has square images with {} channels, but the model takes {} × {} × {}", where_, test.shape().channels,
             wanted.height, wanted.width, wanted.channels);
    }
    return test_split(data, test, fmt::format("{} test pictures of {}.", test.size(), where_));
  }

  /// Returns the test pictures of the run that made the model, if the path still has that run's training pictures.
  std::optional<LabelledPictures> held_out(const Settings& settings) const {
    constexpr std::string_view kFingerprint = "data.fingerprint.train";
    if (!is_named_like_training_data() || !provenance_.has(kFingerprint) || request_.options.range) return {};
    try {
      DataOptions options = read_fields(settings, DataOptions{.location = path_});
      options.layout.skip_broken |= request_.options.skip_broken;
      const Dataset& data = loader_.get(options);
      if (provenance_.at(kFingerprint) != Value(data.train.fingerprint())) return {};
      if (data.test.shape() != model_.input_format.shape()) return {};
      return test_split(
          data, data.test,
          fmt::format("The {} test pictures of {}, which the model was not trained on.", data.test.size(), where_));
    } catch (const InputError&) {
      // It is other data of the same name, then. If it has a flaw, reading it as such will name that.
      return {};
    }
  }

  /// `class_of` gets the number of a picture among the given ones.
  LabelledPictures given(const std::shared_ptr<const GivenPictures>& given, const std::string& which,
                         const std::function<std::string(size_t)>& class_of) const {
    LabelledPictures pictures{
        {given->size(), given->source().shape,
         [given, source = given->source()](size_t image, std::span<float> pixels) { source.read(image, pixels); }},
        {},
        {},
        fmt::format("{} {}pictures of {}.", given->size(), which, where_)};
    std::vector<std::string> classes;
    for (size_t image = 0; image < given->size(); ++image) {
      pictures.names.push_back(given->name(image));
      classes.push_back(class_of(image));
    }
    pictures = with_labels(std::move(pictures), classes);
    if (has_labels(pictures))
      pictures.description += " If the model was trained on any of them, its accuracy here is too high.";
    return pictures;
  }

  static bool has_labels(const LabelledPictures& pictures) {
    return std::ranges::any_of(pictures.labels, [](std::optional<uint32_t> label) { return label.has_value(); });
  }

  /// Takes a data set's test split, or else its validation split, or else all of its labelled pictures.
  LabelledPictures listed(const PictureTable& table) const {
    Split split = table.has(Split::kValidation) ? Split::kValidation : Split::kTrain;
    if (table.has(Split::kTest)) split = Split::kTest;
    PictureList list{.where = table.sources[split], .array = table.arrays[split]};
    std::vector<std::string> classes;
    for (const PictureRow& row : table.rows) {
      if (row.split != split) continue;
      row.file.empty() ? list.rows.push_back(row.index) : list.files.push_back(row.file);
      classes.push_back(row.label);
    }
    const auto all = std::make_shared<const GivenPictures>(list, model_.input_format, request_.options, progress_);
    LabelledPictures pictures = given(all, split == Split::kTrain ? "" : name_of(split) + " ",
                                      [&](size_t image) { return classes[all->place(image)]; });
    if (!has_labels(pictures)) progress_.say("The page has no accuracy, since no label is a class of the model.");
    return pictures;
  }

  /// Takes the pictures as `nomp predict` does. Each one's class is its folder's name, or its own if the model's were.
  LabelledPictures plain(const std::string& why_no_data_set) const {
    const auto all =
        std::make_shared<const GivenPictures>(std::vector<fs::path>(request_.paths.begin(), request_.paths.end()),
                                              model_.input_format, request_.options, progress_);
    const std::string column(was_trained_with("label_column", kFileName) ? kFileName : kFolderName);
    LabelledPictures pictures = given(all, "", [&](size_t image) {
      const std::string name = all->name(image);
      return name.ends_with(']') ? "" : name_in_path(name, column);
    });
    if (!has_labels(pictures) && !why_no_data_set.empty())
      progress_.say(fmt::format("The page has no accuracy, since {} gives no labels: {}", where_, why_no_data_set));
    return pictures;
  }

  const PictureRequest& request_;
  const TrainedModel& model_;
  DataLoader& loader_;
  Progress& progress_;
  fs::path path_;
  std::string where_;
  Settings provenance_;
  /// The [data] of the cell that made the model.
  Settings trained_on_;
  std::map<std::string, uint32_t> labels_;
};

}  // namespace

LabelledPictures find_labelled_pictures(const PictureRequest& request, const TrainedModel& model, DataLoader& loader,
                                        Progress& progress) {
  return PictureFinder(request, model, loader, progress).find();
}

}  // namespace nomp::detail

#include "harness/data/own/array_sets.h"

#include "harness/data/own/label_array.h"
#include "harness/data/own/names.h"
#include "harness/io/npz.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

using Paths = std::vector<fs::path>;

enum class Content : uint8_t { kImages, kLabels, kGroups };

/// What an array's name says.
struct Meaning {
  Content content;
  /// As the data calls it. "train" if it has no splits.
  std::string split;

  auto operator<=>(const Meaning&) const = default;
};

std::optional<Meaning> meaning_of(const fs::path& name) {
  static const std::map<std::string, Content> kWords{{"images", Content::kImages},
                                                     {"x", Content::kImages},
                                                     {"labels", Content::kLabels},
                                                     {"y", Content::kLabels},
                                                     {"groups", Content::kGroups}};
  std::vector<std::string> words = words_of(name.stem().string());
  if (words.size() == 1 && split_in_name(words[0]) == Split::kUnlabeled) words.emplace_back("images");
  if (words.size() == 1) words.emplace_back("train");
  if (words.size() != 2 || to_lower(name.extension().string()) != ".npy") return std::nullopt;
  if (kWords.contains(words[0])) std::swap(words[0], words[1]);
  if (!is_name_of_split(words[0]) || !kWords.contains(words[1])) return std::nullopt;
  return Meaning{kWords.at(words[1]), words[0]};
}

bool is_npz(const fs::path& file) { return to_lower(file.extension().string()) == ".npz"; }

template <class Test>
Paths files_in(const DataFolder& folder, const Test& passes) {
  Paths files;
  std::ranges::copy_if(folder.other_files(), std::back_inserter(files),
                       [&](const fs::path& file) { return file.parent_path() == folder.path() && passes(file); });
  return files;
}

bool is_unlabeled(const std::optional<Meaning>& meaning) {
  return meaning && split_in_name(meaning->split) == Split::kUnlabeled;
}

using Arrays = std::map<Meaning, NpyReader>;

Arrays open_arrays(const Paths& files, PictureTable& table) {
  Arrays arrays;
  const auto text_in = [](const Meaning& meaning) {
    return meaning.content == Content::kImages ? NpyReader::Text::kRefused : NpyReader::Text::kAllowed;
  };
  const auto add = [&](const Meaning& meaning, const NpyReader& array) {
    const auto [first, is_new] = arrays.emplace(meaning, array);
    if (!is_new) refuse("there are both {} and {}: keep one", shown(first->second.name()), shown(array.name()));
  };
  for (const fs::path& file : files) {
    table.files_read.push_back(file);
    if (const auto meaning = meaning_of(file)) {
      add(*meaning, NpyReader(file, text_in(*meaning)));
      continue;
    }
    std::vector<std::string> others;
    const auto is_wanted = [&](const std::string& name) {
      if (!meaning_of(name)) others.push_back(shown(fs::path(name).stem()));
      return meaning_of(name).has_value();
    };
    auto members = read_npz(file, is_wanted);
    if (members.empty()) {
      refuse(
          "{} has the arrays {}, but nomp reads images and labels, train_images and train_labels, or x_train and "
          "y_train: name them so in numpy.savez",
          shown(file), join_some(others, 8));
    }
    for (auto& [name, bytes] : members)
      add(*meaning_of(name), NpyReader((file / name).string(), std::move(bytes), text_in(*meaning_of(name))));
    if (!others.empty()) table.notes.push_back(fmt::format("Arrays not used: {}.", join_some(others, 8)));
  }
  return arrays;
}

/// Empty if there is no such array.
std::vector<std::string> read_beside(const Arrays& arrays, const Meaning& meaning, const NpyReader& images) {
  const auto found = arrays.find(meaning);
  if (found == arrays.end()) return {};
  std::vector<std::string> values = read_label_array(found->second);
  if (values.size() != images.shape().front()) {
    refuse("{} has {} images, but {} has {} {}", shown(images.name()), images.shape().front(),
           shown(found->second.name()), values.size(), meaning.content == Content::kLabels ? "labels" : "groups");
  }
  return values;
}

}  // namespace

Paths find_arrays(const DataFolder& folder) {
  Paths arrays =
      files_in(folder, [](const fs::path& file) { return meaning_of(file) && !is_unlabeled(meaning_of(file)); });
  // Beside pictures, an x_train.npy or an .npz file is more likely something that was made from them.
  const bool stand_alone = std::ranges::all_of(folder.pictures(), [&](const fs::path& picture) {
    const std::vector<std::string> way = folders_on(folder.relative(picture));
    return way.empty() || split_in_name(way.front()) == Split::kUnlabeled;
  });
  const auto has_images = [&](const fs::path& file) {
    return meaning_of(file)->content == Content::kImages &&
           (stand_alone || to_lower(file.stem().string()).ends_with("images"));
  };
  if (std::ranges::any_of(arrays, has_images)) return arrays;
  Paths archives = stand_alone ? files_in(folder, is_npz) : Paths();
  if (archives.size() > 1) refuse("{} has several .npz files: name one as data.path", shown(folder.path()));
  return archives;
}

Paths find_unlabeled_array(const DataFolder& folder) {
  return files_in(folder, [](const fs::path& file) { return is_unlabeled(meaning_of(file)); });
}

void read_arrays(const Paths& files, const OwnLocation& given, PictureTable& table) {
  const Arrays arrays = open_arrays(files, table);
  for (const auto& [meaning, images] : arrays) {
    if (meaning.content != Content::kImages) continue;
    const std::string name = shown(images.name());
    const std::optional<Split> split = role_of(meaning.split, given);
    if (!split) {
      table.notes.push_back(fmt::format("Not used, the split {}.", meaning.split));
      continue;
    }
    if (table.has(*split)) refuse("there are both {} and {}: keep one", table.sources[*split], name);
    const size_t count = table.arrays[*split].emplace(images).size();
    auto labels = read_beside(arrays, {Content::kLabels, meaning.split}, images);
    auto groups = read_beside(arrays, {Content::kGroups, meaning.split}, images);
    if (*split != Split::kUnlabeled && labels.empty())
      refuse("{} has no {}", name,
             count == 0 ? "images" : "labels beside it, such as " + meaning.split + "_labels.npy");
    if (*split == Split::kUnlabeled) labels.assign(count, "");
    if (given.group_column == kNoColumn) groups.clear();
    if (!groups.empty()) table.grouped_by = "the array of groups";
    groups.resize(count);
    for (size_t i = 0; i < count; ++i) table.add({{}, i, labels[i], *split, groups[i]}, name);
  }
}

}  // namespace nomp::detail

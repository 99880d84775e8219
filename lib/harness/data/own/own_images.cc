#include "harness/data/own/own_images.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "harness/data/own/class_names.h"
#include "harness/data/own/decoded.h"
#include "harness/data/own/names.h"
#include "harness/data/own/own_layout.h"
#include "harness/data/pictures/picture_file.h"
#include "harness/io/readable_name.h"
#include "nomp/base/check.h"
#include "nomp/base/machine.h"
#include "nomp/base/parallel.h"
#include "nomp/base/random.h"
#include "nomp/base/text.h"
#include "nomp/images/near_copies.h"

namespace nomp::detail {
namespace {

constexpr size_t kMostNamedPictures = 50;
constexpr size_t kFewNamed = 5;

/// A sample that follows the files' content and not their names, and costs far less than decoding them all.
uint64_t lot_of(const fs::path& path) {
  constexpr size_t kSampledBytes = 4096;
  const auto file = unless_refused([&] { return MappedFile(path); });
  // A file that cannot be read is drawn first, so that the decoder reports it.
  return file ? checksum(file->bytes().substr(file->bytes().size() / 2, kSampledBytes), file->bytes().size()) : 0;
}

/// The rows of one split, and their pictures in the same order.
struct Part {
  std::vector<PictureRow> rows;
  PictureList list;
};

void keep_sample(std::vector<PictureRow>& rows, size_t wanted) {
  std::vector<size_t> order = Random(0, "unlabeled").permutation(rows.size());
  if (!rows.front().file.empty()) {
    std::vector<uint64_t> lots(rows.size());
    parallel_for(lots.size(), [&](size_t i) { lots[i] = lot_of(rows[i].file); });
    std::ranges::sort(order, {}, [&](size_t i) { return std::pair(lots[i], i); });
  }
  rows = transformed(std::span(order).first(wanted), [&](size_t row) { return rows[row]; });
}

Part part_of(const PictureTable& table, Split split, const std::vector<std::string>& class_names, size_t most) {
  Part part{filtered(table.rows, [&](const PictureRow& row) { return row.split == split; }),
            PictureList{.where = table.sources[split], .array = table.arrays[split]}};
  if (most < part.rows.size()) keep_sample(part.rows, most);
  std::map<std::string_view, uint32_t> labels;
  for (const std::string& name : class_names) labels.emplace(name, static_cast<uint32_t>(labels.size()));
  for (const PictureRow& row : part.rows) {
    row.file.empty() ? part.list.rows.push_back(row.index) : part.list.files.push_back(row.file);
    if (split != Split::kUnlabeled) part.list.labels.push_back(labels.at(row.label));
  }
  return part;
}

/// Nothing if the header is broken, which decoding will report.
std::optional<Shape> stored_shape(const PictureList& list, size_t picture) {
  auto shape = unless_refused([&] { return list.array ? list.array->shape() : shape_of_picture(list.files[picture]); });
  if (shape) shape->channels = list.bands;
  return shape;
}

using Lists = std::vector<const PictureList*>;

/// The shape that all pictures have, if it is small enough to keep.
std::optional<Shape> common_shape(const Lists& lists) {
  std::optional<Shape> common;
  for (const PictureList* list : lists) {
    for (size_t picture = 0; picture < list->size(); ++picture) {
      const std::optional<Shape> shape = stored_shape(*list, picture);
      if (!shape) continue;
      if (std::max(shape->height, shape->width) > kLargestKeptSide || (common && common != shape)) return std::nullopt;
      common = shape;
    }
  }
  return common;
}

/// Of the longer sides. To open every file would take long, so a sample is spread evenly over their sizes in bytes.
size_t median_side(const PictureList& list) {
  constexpr size_t kSampled = 200;
  std::vector<std::pair<uintmax_t, size_t>> by_bytes(list.size());
  std::error_code unreadable;
  for (size_t i = 0; i < list.size(); ++i) by_bytes[i] = {list.array ? 0 : fs::file_size(list.files[i], unreadable), i};
  std::ranges::sort(by_bytes);
  std::vector<size_t> sides;
  for (size_t i = 0; i < list.size(); i += 1 + (list.size() / kSampled)) {
    if (const auto shape = stored_shape(list, by_bytes[i].second))
      sides.push_back(std::max(shape->height, shape->width));
  }
  std::ranges::sort(sides);
  return sides.empty() ? kDefaultSide : sides[(sides.size() - 1) / 2];
}

/// The training pictures come first. Unlabelled ones have no say, so that adding them changes no others.
Shape choose_shape(const Lists& lists, size_t size) {
  if (const auto common = size == 0 ? common_shape(lists) : std::nullopt) return *common;
  const size_t side = size > 0 ? size : std::min(kDefaultSide, median_side(*lists.front()));
  return {side, side, lists.front()->bands};
}

/// Decodes again what the survey could not take as bytes from 0 to 255.
void bring_into_range(const PictureList& list, const PictureLevels& found, const PixelRange& range, Decoded& decoded) {
  const std::vector<Scale> scales = scales_within(
      range, found, "Bring all pictures to one scale, or give a wider one as data.range = [BLACK, WHITE]");
  decoded.has_8_bits = range.has_8_bits;
  decoded.planes.resize(list.size() * decoded.shape.size() * decoded.value_size());
  parallel_for(list.size(), [&](size_t i) {
    if (!found.levels[i]) return;
    if (!range.has_8_bits || found.levels[i]->storage != Storage::kBytes || scales[i] != Scale())
      decoded.put(i, list.decode(i), scales[i]);
  });
}

void drop_broken(const PictureList& list, const PictureLevels& found, Decoded& decoded) {
  const size_t image_size = decoded.shape.channels * decoded.plane_size();
  for (size_t i = 0; i < list.size(); ++i) {
    if (!found.levels[i]) continue;
    const size_t kept = decoded.places.size();
    std::memmove(decoded.image(kept), decoded.image(i), image_size);
    decoded.identities[kept] = decoded.identities[i];
    decoded.places.push_back(i);
    if (!list.labels.empty()) decoded.labels.push_back(list.labels[i]);
    if (!decoded.thumbnails.empty()) decoded.thumbnails[kept].swap(decoded.thumbnails[i]);
  }
  decoded.planes.resize(decoded.places.size() * image_size);
  decoded.identities.resize(decoded.places.size());
  if (!decoded.thumbnails.empty()) decoded.thumbnails.resize(decoded.places.size());
}

void report_broken(const std::vector<std::string>& broken, size_t all, bool skip, Progress& progress) {
  if (broken.empty()) return;
  if (!skip) {
    refuse("{} of {} pictures cannot be read. Mend or remove them, or set data.skip_broken = true:{}", broken.size(),
           all, list_some(broken, kMostNamedPictures));
  }
  progress.say(fmt::format("Skipped {} of {} pictures, which cannot be read:{}", broken.size(), all,
                           list_some(broken, kMostNamedPictures)));
}

/// The names of the classes that have no picture that can be read.
std::vector<std::string> absent_classes(const PictureList& list, const PictureLevels& found,
                                        const std::vector<std::string>& names) {
  std::set<uint32_t> present;
  for (size_t i = 0; i < list.size(); ++i) {
    if (found.levels[i]) present.insert(list.labels[i]);
  }
  std::vector<std::string> absent;
  for (uint32_t label = 0; label < names.size(); ++label) {
    if (!present.contains(label)) absent.push_back(names[label]);
  }
  return absent;
}

void check_classes(const BySplit<Part>& parts, const BySplit<PictureLevels>& found, OwnImages& own) {
  const PictureList& train = parts[Split::kTrain].list;
  if (const auto absent = absent_classes(train, found[Split::kTrain], own.class_names); !absent.empty())
    refuse("a class of {} is empty, because none of its pictures can be read:{}", train.where,
           list_some(absent, kMostNamedPictures));
  for (const Split split : {Split::kValidation, Split::kTest}) {
    const PictureList& list = parts[split].list;
    if (list.size() == 0) continue;
    const auto absent = absent_classes(list, found[split], own.class_names);
    if (absent.size() == own.class_names.size()) refuse("none of the pictures in {} can be read", list.where);
    if (absent.empty() || split != Split::kTest) continue;
    own.notes.push_back(fmt::format("Learned but never scored, because {} has no test pictures of them:{}", list.where,
                                    list_some(absent, kMostNamedPictures)));
  }
}

void note_contradictions(const PictureList& list, const Decoded& train, std::vector<std::string>& notes) {
  std::map<uint64_t, size_t> first_with;
  std::vector<std::string> contradictions;
  for (size_t i = 0; i < train.identities.size(); ++i) {
    const size_t first = first_with.emplace(train.identities[i], i).first->second;
    if (train.labels[first] == train.labels[i]) continue;
    contradictions.push_back(list.name(train.places[first]) + " = " + list.name(train.places[i]));
  }
  if (!contradictions.empty())
    notes.push_back("The same picture is in two classes:" + list_some(contradictions, kFewNamed));
}

/// Finds the copies and the groups among the pictures of all splits, and gives each picture its names.
void identify(const BySplit<Part>& parts, std::vector<Decoded>& decoded, OwnImages& own) {
  std::vector<uint64_t> identities;
  std::vector<uint32_t> labels;
  std::vector<std::vector<float>> thumbnails;
  std::vector<uint8_t> splits;
  std::vector<std::string> paths;
  std::vector<std::string> group_names;
  for (const Split split : kSplits) {
    const Part& part = parts[split];
    Decoded& one = decoded[static_cast<size_t>(split)];
    std::ranges::copy(one.identities, std::back_inserter(identities));
    std::ranges::copy(one.labels, std::back_inserter(labels));
    std::ranges::move(one.thumbnails, std::back_inserter(thumbnails));
    splits.resize(identities.size(), static_cast<uint8_t>(split));
    for (const size_t place : one.places) {
      const PictureRow& row = part.rows[place];
      paths.push_back(row.file.empty() ? fs::path(part.list.name(place)).lexically_relative(shown(own.folder))
                                       : row.file.lexically_relative(own.folder));
      group_names.push_back(row.group);
    }
  }
  const std::vector<uint64_t> originals = find_originals(identities, labels, thumbnails, splits);
  const std::vector<uint64_t> groups = join_groups(originals, group_names);
  // Copies can tie two groups into one. It takes the first name that the data gives any of them, or else a path.
  std::map<uint64_t, std::string> names;
  for (size_t i = 0; i < groups.size(); ++i) {
    if (!group_names[i].empty()) names.emplace(groups[i], group_names[i]);
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    IdentifiedImages& images = own.splits[static_cast<Split>(splits[i])];
    images.originals.push_back(originals[i]);
    images.groups.push_back(groups[i]);
    images.names.push_back({paths[i], names.emplace(groups[i], readable_name(paths[i])).first->second});
  }
}

bool is_grey(const Decoded& decoded) {
  if (decoded.shape.channels != kRgb) return false;
  const size_t plane = decoded.plane_size();
  for (size_t start = 0; start < decoded.planes.size(); start += kRgb * plane) {
    const uint8_t* red = &decoded.planes[start];
    if (!std::equal(red, red + (2 * plane), red + plane)) return false;
  }
  return true;
}

void keep_first_plane(Decoded& decoded) {
  const size_t plane = decoded.plane_size();
  for (size_t i = 1; i < decoded.places.size(); ++i) std::copy_n(decoded.image(i), plane, &decoded.planes[i * plane]);
  decoded.planes.resize(decoded.places.size() * plane);
  decoded.planes.shrink_to_fit();
  decoded.shape.channels = 1;
}

ImageSet to_images(Decoded decoded, const std::vector<uint64_t>& groups = {}) {
  const Shape shape = decoded.shape;
  StoredImages stored =
      StoredImages::in_memory(std::move(decoded.planes), shape, std::move(decoded.labels), !decoded.has_8_bits);
  stored.groups = groups;
  stored.identities = std::move(decoded.identities);
  stored.fingerprint_prefix = fmt::format("{} {} {}\n", shape.height, shape.width, shape.channels);
  return ImageSet(std::move(stored));
}

}  // namespace

OwnImages read_own_images(const OwnRequest& request, uint64_t memory_limit, Progress& progress,
                          const PictureCache& cache) {
  const fs::path& path = request.location.path;
  PictureTable table = read_picture_table(request.location);
  OwnImages own{.class_names = settle_classes(table),
                .folder = fs::is_directory(path) ? path : path.parent_path(),
                .grouped_by = table.grouped_by,
                .searched_folders = table.searched_folders,
                .notes = table.notes};
  BySplit<Part> parts;
  size_t all = 0;
  for (const Split split : kSplits) {
    parts[split] = part_of(table, split, own.class_names, split == Split::kUnlabeled ? request.unlabeled : SIZE_MAX);
    parts[split].list.bands = split == Split::kTrain ? parts[split].list.find_bands() : parts[Split::kTrain].list.bands;
    all += parts[split].rows.size();
  }
  own.is_sample = request.unlabeled > 0 && all < table.rows.size();
  const Shape shape = choose_shape(
      {&parts[Split::kTrain].list, &parts[Split::kValidation].list, &parts[Split::kTest].list}, request.size);
  const auto require_memory = [&](size_t value_size) {
    const double needed = static_cast<double>(all) * static_cast<double>(shape.size() * value_size);
    const auto limit = static_cast<double>(memory_limit == 0 ? memory_size() : std::min(memory_limit, memory_size()));
    if (needed <= limit) return;
    refuse(
        "the {} pictures of {} would need {} of memory at {} × {}, but the limit is {}: lower data.size or "
        "data.unlabeled, or raise --memory",
        all, shown(path), format_size(needed), shape.width, shape.height, format_size(limit));
  };
  require_memory(1);

  std::vector<Decoded> decoded;
  BySplit<PictureLevels> found;
  std::vector<std::string> broken;
  for (const Split split : kSplits) {
    const PictureList& list = parts[split].list;
    found[split] = decoded.emplace_back(list, shape, request, true).survey(list, cache, broken, progress);
  }
  report_broken(broken, all, request.location.skip_broken, progress);
  check_classes(parts, found, own);
  own.range = settle_range(found[Split::kTrain], request.range);
  if (!own.range.has_8_bits) require_memory(sizeof(float));
  for (size_t i = 0; i < kSplits.size(); ++i) {
    bring_into_range(parts.at(i).list, found.at(i), own.range, decoded[i]);
    drop_broken(parts.at(i).list, found.at(i), decoded[i]);
  }
  note_contradictions(parts[Split::kTrain].list, decoded.front(), own.notes);
  if (std::ranges::all_of(decoded, is_grey)) std::ranges::for_each(decoded, keep_first_plane);

  identify(parts, decoded, own);
  for (size_t i = 0; i < kSplits.size(); ++i) {
    IdentifiedImages& images = own.splits.at(i);
    // Only the training images are ever divided again.
    images.images =
        to_images(std::move(decoded[i]), kSplits[i] == Split::kTrain ? images.groups : std::vector<uint64_t>());
    images.source = parts.at(i).list.where;
  }
  return own;
}

std::pair<ImageSet, PixelRange> read_training_images(PictureList list, const OwnRequest& request, Progress& progress) {
  if (list.size() == 0) refuse("there are no pictures in {}", list.where);
  list.bands = list.find_bands();
  Decoded part(list, choose_shape({&list}, request.size), request, false);
  std::vector<std::string> broken;
  const PictureLevels found = part.survey(list, {}, broken, progress);
  if (!broken.empty()) refuse("{}", broken.front());
  const PixelRange range = settle_range(found, request.range);
  bring_into_range(list, found, range, part);
  drop_broken(list, found, part);
  if (is_grey(part)) keep_first_plane(part);
  return {to_images(std::move(part)), range};
}

}  // namespace nomp::detail

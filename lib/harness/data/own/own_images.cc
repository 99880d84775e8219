#include "harness/data/own/own_images.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>

#include "harness/data/own/decoded.h"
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

constexpr size_t kMostNamed = 50;

/// A sample that follows the files' content and not their names, and costs far less than decoding them all.
uint64_t lot_of(const fs::path& path) {
  constexpr size_t kSampledBytes = 4096;
  try {
    const MappedFile file(path);
    return checksum(file.bytes().substr(file.bytes().size() / 2, kSampledBytes), file.bytes().size());
  } catch (const InputError&) {
    return 0;  // Drawn first, so that the decoder reports it.
  }
}

void keep_sample(PictureList& list, size_t wanted) {
  if (list.array) {
    Random(0, "unlabeled").shuffle(list.rows);
    list.rows.resize(wanted);
    std::ranges::sort(list.rows);
    return;
  }
  std::vector<std::pair<uint64_t, size_t>> lots(list.size());
  parallel_for(lots.size(), [&](size_t i) { lots[i] = {lot_of(list.files[i]), i}; });
  std::ranges::sort(lots);
  std::vector<fs::path> drawn(wanted);
  for (size_t i = 0; i < wanted; ++i) drawn[i] = list.files[lots[i].second];
  list.files = std::move(drawn);
}

/// Nothing if the header is broken, which decoding will report.
std::optional<Shape> stored_shape(const PictureList& list, size_t picture) {
  if (list.array) return Shape{list.array->shape().height, list.array->shape().width, kRgb};
  try {
    const Shape shape = shape_of_picture(list.files[picture]);
    return Shape{shape.height, shape.width, kRgb};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The labelled pictures decide, so that adding unlabelled ones changes no others.
Shape choose_shape(const OwnLayout& layout, size_t size) {
  if (size > 0) return {size, size, kRgb};
  constexpr Shape kDefault{kDefaultSide, kDefaultSide, kRgb};
  std::optional<Shape> common;
  for (const PictureList* list : {&layout.train, &layout.test}) {
    for (size_t picture = 0; picture < list->size(); ++picture) {
      const std::optional<Shape> shape = stored_shape(*list, picture);
      if (!shape) continue;
      if (std::max(shape->height, shape->width) > kLargestKeptSide || (common && common != shape)) return kDefault;
      common = shape;
    }
  }
  return common.value_or(kDefault);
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
  const size_t image_size = kRgb * decoded.plane_size();
  for (size_t i = 0; i < list.size(); ++i) {
    if (!found.levels[i]) continue;
    const size_t kept = decoded.places.size();
    std::memmove(decoded.image(kept), decoded.image(i), image_size);
    decoded.identities[kept] = decoded.identities[i];
    decoded.places.push_back(i);
    if (list.labels.empty()) continue;
    decoded.labels.push_back(list.labels[i]);
    decoded.thumbnails[kept].swap(decoded.thumbnails[i]);
  }
  decoded.planes.resize(decoded.places.size() * image_size);
  decoded.identities.resize(decoded.places.size());
}

void report_broken(const std::vector<std::string>& broken, size_t all, bool skip, Progress& progress) {
  if (broken.empty()) return;
  if (!skip) {
    refuse("{} of {} pictures cannot be read. Mend or remove them, or set data.skip_broken = true:{}", broken.size(),
           all, list_some(broken, kMostNamed));
  }
  progress.say(fmt::format("Skipped {} of {} pictures, which cannot be read:{}", broken.size(), all,
                           list_some(broken, kMostNamed)));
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

void check_classes(const OwnLayout& layout, const PictureLevels& train, const PictureLevels& test, Progress& progress) {
  if (const auto absent = absent_classes(layout.train, train, layout.class_names); !absent.empty()) {
    refuse("a class of {} is empty, because none of its pictures can be read:{}", layout.train.where,
           list_some(absent, kMostNamed));
  }
  if (layout.test.size() == 0) return;
  const auto absent = absent_classes(layout.test, test, layout.class_names);
  if (absent.size() == layout.class_names.size()) refuse("none of the pictures in {} can be read", layout.test.where);
  if (!absent.empty()) {
    progress.say(fmt::format("Learned but never scored, because {} has no pictures of them:{}", layout.test.where,
                             list_some(absent, kMostNamed)));
  }
}

void check_duplicates(const OwnLayout& layout, const Decoded& train, const Decoded& test, Progress& progress) {
  std::map<uint64_t, size_t> first_with;
  std::vector<std::string> contradictions;
  for (size_t i = 0; i < train.identities.size(); ++i) {
    const size_t first = first_with.emplace(train.identities[i], i).first->second;
    if (train.labels[first] == train.labels[i]) continue;
    contradictions.push_back(layout.train.name(train.places[first]) + " = " + layout.train.name(train.places[i]));
  }
  std::vector<std::string> leaks;
  for (size_t i = 0; i < test.identities.size(); ++i) {
    const auto twin = first_with.find(test.identities[i]);
    if (twin == first_with.end()) continue;
    leaks.push_back(layout.test.name(test.places[i]) + " = " + layout.train.name(train.places[twin->second]));
  }
  if (!leaks.empty()) {
    refuse("a picture is in both training and test, which would flatter the accuracy. Remove one of each pair:{}",
           list_some(leaks, kMostNamed));
  }
  if (contradictions.empty()) return;
  progress.say("The same picture is in two classes:" + list_some(contradictions, kMostNamed));
}

bool is_grey(const Decoded& decoded) {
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

IdentifiedImages to_images(const PictureList& list, Decoded decoded, const std::vector<uint64_t>& originals = {}) {
  const Shape shape = decoded.shape;
  StoredImages stored =
      StoredImages::in_memory(std::move(decoded.planes), shape, std::move(decoded.labels), !decoded.has_8_bits);
  stored.groups = originals;
  stored.identities = decoded.identities;
  stored.fingerprint_prefix = fmt::format("{} {} {}\n", shape.height, shape.width, shape.channels);
  IdentifiedImages identified{.images = ImageSet(std::move(stored))};
  for (size_t image = 0; image < identified.images.size(); ++image) {
    const size_t index = identified.images.stored_index(image);
    identified.identities.push_back(decoded.identities[index]);
    if (!originals.empty()) identified.originals.push_back(originals[index]);
  }
  for (const size_t place : decoded.places) identified.names.push_back(list.name(place));
  return identified;
}

}  // namespace

OwnImages read_own_images(const OwnRequest& request, uint64_t memory_limit, Progress& progress,
                          const PictureCache& cache) {
  OwnLayout layout = find_own_layout(request.location, progress);
  const bool is_sample = request.unlabeled > 0 && request.unlabeled < layout.unlabeled.size();
  if (request.unlabeled < layout.unlabeled.size()) keep_sample(layout.unlabeled, request.unlabeled);
  const Shape shape = choose_shape(layout, request.size);
  const std::array lists{&layout.train, &layout.test, &layout.unlabeled};
  const size_t all = layout.train.size() + layout.test.size() + layout.unlabeled.size();
  const auto require_memory = [&](size_t value_size) {
    const double needed = static_cast<double>(all) * static_cast<double>(shape.size() * value_size);
    const auto limit = static_cast<double>(memory_limit == 0 ? memory_size() : std::min(memory_limit, memory_size()));
    if (needed <= limit) return;
    refuse(
        "the {} pictures of {} would need {} of memory at {} × {}, but the limit is {}: lower data.size or "
        "data.unlabeled, or raise --memory",
        all, readable_name(request.location.path.string()), format_size(needed), shape.width, shape.height,
        format_size(limit));
  };
  require_memory(1);

  std::vector<Decoded> parts;
  std::vector<PictureLevels> found;
  std::vector<std::string> broken;
  found.reserve(lists.size());
  for (const PictureList* list : lists)
    found.push_back(parts.emplace_back(*list, shape, request.framing).survey(*list, cache, broken, progress));
  report_broken(broken, all, request.skip_broken, progress);
  check_classes(layout, found[0], found[1], progress);
  const PixelRange range = settle_range(found[0], request.range);
  if (!range.has_8_bits) require_memory(sizeof(float));
  for (size_t part = 0; part < parts.size(); ++part) {
    bring_into_range(*lists[part], found[part], range, parts[part]);
    drop_broken(*lists[part], found[part], parts[part]);
  }
  check_duplicates(layout, parts[0], parts[1], progress);
  if (std::ranges::all_of(parts, is_grey)) std::ranges::for_each(parts, keep_first_plane);

  const std::vector<uint64_t> originals = find_originals(parts[0].identities, parts[0].labels, parts[0].thumbnails);
  return {.class_names = std::move(layout.class_names),
          .train = to_images(layout.train, std::move(parts[0]), originals),
          .test = to_images(layout.test, std::move(parts[1])),
          .unlabeled = to_images(layout.unlabeled, std::move(parts[2])),
          .is_sample = is_sample,
          .range = range,
          .searched_folders = std::move(layout.searched_folders)};
}

OwnImages read_training_images(const PictureList& list, const OwnRequest& request, Progress& progress) {
  if (list.size() == 0) refuse("there are no pictures in {}", list.where);
  Decoded part(list, choose_shape({.train = list}, request.size), request.framing);
  std::vector<std::string> broken;
  const PictureLevels found = part.survey(list, {}, broken, progress);
  if (!broken.empty()) refuse("{}", broken.front());
  const PixelRange range = settle_range(found, request.range);
  bring_into_range(list, found, range, part);
  drop_broken(list, found, part);
  if (is_grey(part)) keep_first_plane(part);
  return {.train = to_images(list, std::move(part)), .range = range};
}

}  // namespace nomp::detail

#include "harness/commands/given_pictures.h"

#include <algorithm>

#include "harness/data/pictures/picture_folder.h"
#include "harness/data/pictures/raster.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/images/resize.h"

namespace nomp::detail {
namespace {

/// An array with three axes is read as grey pictures. One picture with an axis of channels would pass for many thin
/// ones, and each would get an answer.
void refuse_if_one_picture(const NpyReader& array, Shape model) {
  const std::vector<size_t>& sizes = array.shape();
  if (sizes.size() != 3) return;
  constexpr size_t kWithOpacity = 4;
  const bool has_channels_last = sizes[2] != model.width && (sizes[2] <= kWithOpacity || sizes[2] == model.channels);
  const bool has_channels_first = model.channels > 1 && sizes[0] == model.channels;
  if (!has_channels_last && !has_channels_first) return;
  refuse("{} has the shape ({}, {}, {}): use array{}[None] for a single image, or array[..., None] for {} grey ones",
         array.name(), sizes[0], sizes[1], sizes[2], has_channels_last ? "" : ".transpose(1, 2, 0)", sizes[0]);
}

}  // namespace

GivenPictures::GivenPictures(const std::vector<fs::path>& paths, const InputFormat& input_format,
                             const GivenOptions& options, Progress& progress)
    : input_format_(input_format) {
  for (const fs::path& path : paths) add(path);
  survey_all(options, progress);
}

GivenPictures::GivenPictures(const NpyReader& array, const InputFormat& input_format, const GivenOptions& options,
                             Progress& progress)
    : input_format_(input_format) {
  add(array);
  survey_all(options, progress);
}

GivenPictures::GivenPictures(const PictureList& list, const InputFormat& input_format, const GivenOptions& options,
                             Progress& progress)
    : input_format_(input_format), parts_{{list.where, list}} {
  survey_all(options, progress);
}

void GivenPictures::survey_all(const GivenOptions& options, Progress& progress) {
  std::vector<std::string> flaws;
  for (size_t part = 0; part < parts_.size(); ++part) survey(part, options, flaws, progress);
  if (!flaws.empty() && !options.skip_broken) {
    refuse("{}\n{} of the {} pictures cannot be read. --skip-broken names each, and goes on without it.", flaws.front(),
           flaws.size(), flaws.size() + size());
  }
  for (const std::string& flaw : flaws) progress.say("Skipped: " + flaw);
  if (items_.empty()) refuse("none of the {} pictures can be read", flaws.size());
}

void GivenPictures::add(const NpyReader& array) {
  parts_.push_back({array.name(), PictureList::of_array(array)});
  if (parts_.back().pictures.size() == 0) refuse("there are no pictures in {}", array.name());
  refuse_if_one_picture(array, input_format_.framed);
}

void GivenPictures::add(const fs::path& path) {
  if (std::error_code unreadable; !fs::exists(path, unreadable)) refuse("there is no {}", path.string());
  if (!fs::is_directory(path) && to_lower(path.extension().string()) == ".npy") return add(NpyReader(path));
  const std::vector<fs::path> files = list_pictures(path);
  if (files.empty()) refuse("there are no pictures in {}", path.string());
  if (parts_.empty() || parts_.back().pictures.array) parts_.push_back({.pictures = {.where = "pictures"}});
  std::ranges::copy(files, std::back_inserter(parts_.back().pictures.files));
}

void GivenPictures::survey(size_t part, const GivenOptions& options, std::vector<std::string>& broken,
                           Progress& progress) {
  PictureList& list = parts_[part].pictures;
  if (input_format_.framed.channels > 1) list.bands = input_format_.framed.channels;
  const size_t most_kept = options.kept_bytes / (input_format_.shape().size() * sizeof(float));
  std::vector<std::vector<float>> kept(list.size());
  const auto keep = [&](size_t i, StoredPicture picture) {
    if (items_.size() + i < most_kept) kept[i] = pixels_of(std::move(picture), Scale());
  };
  const PictureLevels found = list.survey(keep, broken, progress);

  constexpr std::string_view kRemedy = "If the values are right, give their black and white as --range BLACK,WHITE";
  const std::vector<Scale> scales = options.range         ? stated_scales(*options.range, found)
                                    : input_format_.range ? scales_within(*input_format_.range, found, kRemedy)
                                                          : scales_by_type(found, kRemedy);
  for (size_t i = 0; i < list.size(); ++i) {
    if (scales[i] != Scale()) kept[i].clear();
    if (found.levels[i]) items_.push_back({part, i, scales[i], std::move(kept[i])});
  }
}

std::vector<float> GivenPictures::pixels_of(StoredPicture picture, Scale scale) const {
  const Raster raster(std::move(picture), scale, input_format_.range.value_or(PixelRange()).has_8_bits);
  std::vector<float> framed = raster.framed(input_format_.framed, input_format_.framing, input_format_.enlarging);
  if (input_format_.shape() == input_format_.framed) return framed;
  std::vector<float> resized(input_format_.shape().size());
  resize(framed, input_format_.framed, resized, input_format_.shape(), input_format_.enlarging);
  return resized;
}

std::string GivenPictures::name(size_t image) const {
  const Item& item = items_[image];
  const Part& part = parts_[item.part];
  if (part.pictures.array) return fmt::format("{}[{}]", part.array_path.string(), part.pictures.rows[item.picture]);
  return part.pictures.files[item.picture].string();
}

ImageSource GivenPictures::source() const {
  return {size(), input_format_.shape(), [this](size_t image, std::span<float> pixels) {
            const Item& item = items_[image];
            std::ranges::copy(item.pixels.empty()
                                  ? pixels_of(parts_[item.part].pictures.decode(item.picture), item.scale)
                                  : item.pixels,
                              pixels.begin());
          }};
}

}  // namespace nomp::detail

#include "nomp/model/arguments.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/images/near_copies.h"
#include "nomp/images/resize.h"

namespace nomp::detail {
namespace {

double white_of(const Images& images) { return images.pixels.index() == 0 && images.white == 0 ? 255 : images.white; }

bool are_whole(std::span<const float> pixels) {
  return std::ranges::all_of(pixels, [](float value) { return value == std::floor(value); });
}

std::vector<float> pixels_of(const ImageSource& images, size_t image) {
  std::vector<float> pixels(images.shape.size());
  images.read(image, pixels);
  return pixels;
}

std::vector<float> thumbnail_of(std::span<const float> pixels, Shape shape) {
  std::vector<float> grey(shape.positions());
  for (size_t i = 0; i < pixels.size(); ++i) grey[i / shape.channels] += pixels[i] / static_cast<float>(shape.channels);
  std::vector<float> thumbnail(kThumbnail.size());
  resize(grey, {shape.height, shape.width, 1}, thumbnail, kThumbnail);
  return thumbnail;
}

}  // namespace

Settings to_settings(const ClassifierOptions& options) {
  Settings given(options.more);
  if (!options.method.empty()) given.set("method", options.method);
  if (!options.c.empty()) given.set("c", options.c);
  if (options.power) given.set("power", *options.power);
  return given;
}

Settings to_settings(const ModelOptions& options) {
  Settings given(options.more);
  given.set("depth", options.layers.size())
      .set("seed", options.seed)
      .merge(to_settings(options.classifier), "classifier.");
  for (size_t i = 0; i < options.layers.size(); ++i) {
    const LayerOptions& layer = options.layers[i];
    Settings own = to_settings(layer.coding).merge(Settings(layer.more));
    for (const auto& [name, count] : {std::pair("features", layer.features),
                                      {"patch", layer.patch},
                                      {"stride", layer.stride},
                                      {"samples", layer.samples}}) {
      if (count > 0) own.set(name, count);
    }
    if (!layer.dictionary.empty()) own.set("dictionary", layer.dictionary);
    given.merge(own, layer_prefix(i));
  }
  return given;
}

ModelRecipe to_recipe(const ModelOptions& options) {
  uint64_t seed = 0;
  return to_recipe(to_settings(options), seed);
}

ModelRecipe to_recipe(const Settings& given, uint64_t& seed) {
  Fields visit = Fields::reading(given);
  seed_field(visit, seed);
  ModelRecipe recipe;
  recipe.fields(visit);
  visit.require_all_used("this model");
  return recipe;
}

ImageSource to_source(const Images& images) {
  const Shape shape{images.height, images.width, images.channels};
  for (const auto& [name, side] :
       {std::pair("height", shape.height), {"width", shape.width}, {"channels", shape.channels}})
    require(side >= 1 && side <= kMostImageSide, name, side, "must be from 1 to {}", kMostImageSide);
  const double white = white_of(images);
  require(white > 0 && std::isfinite(white), "white", white, "must be the value of a white pixel, such as 1 or 255");

  return std::visit(
      [&](auto all) -> ImageSource {
        if (all.size() % shape.size() != 0)
          refuse("{} values do not fill images of {} × {} × {}", all.size(), shape.height, shape.width, shape.channels);
        const auto outside = std::ranges::find_if(all, [&](double value) { return !(value >= 0 && value <= white); });
        if (outside != all.end()) {
          refuse("image {} (counted from 0) has the value {}, but must lie from 0 to white, which is {}",
                 static_cast<size_t>(outside - all.begin()) / shape.size(), *outside, white);
        }
        return {all.size() / shape.size(), shape, [=](size_t image, std::span<float> pixels) {
                  std::ranges::transform(all.subspan(image * pixels.size(), pixels.size()), pixels.begin(),
                                         [=](double value) { return static_cast<float>(value * 255 / white); });
                }};
      },
      images.pixels);
}

ImageSource to_source(const Images& images, Shape shape) {
  ImageSource source = to_source(images);
  if (source.shape == shape) return source;
  refuse("the images are {} × {} × {}, but those given to fit were {} × {} × {}", images.height, images.width,
         images.channels, shape.height, shape.width, shape.channels);
}

void require_probabilities(bool has_them) {
  if (!has_them) refuse("this classifier gives no probabilities: fit the method \"logistic\"");
}

PixelRange range_of(const Images& images) {
  const ImageSource source = to_source(images);
  if (source.count == 0) refuse("there are no images to learn from");
  PixelRange range{.scale = {0, white_of(images)}};
  std::vector<float> peaks;
  for (size_t image = 0; image < source.count; ++image) {
    const std::vector<float> pixels = pixels_of(source, image);
    peaks.push_back(std::ranges::max(pixels));
    range.has_8_bits = range.has_8_bits && are_whole(pixels);
  }
  std::ranges::sort(peaks);
  range.typical_peak = peaks[peaks.size() / 2] * range.scale.white / 255;
  return range;
}

ImageSet to_image_set(const Images& images, std::span<const uint32_t> labels) {
  const ImageSource source = to_source(images);
  const Shape shape = source.shape;
  const size_t value_size = range_of(images).has_8_bits ? 1 : sizeof(float);
  std::vector<uint8_t> planes(source.count * shape.size() * value_size);
  std::vector<uint64_t> identities(labels.size());
  std::vector<std::vector<float>> thumbnails(labels.size());
  parallel_for(source.count, [&](size_t image) {
    const std::vector<float> pixels = pixels_of(source, image);
    for (size_t i = 0; i < pixels.size(); ++i) {
      uint8_t* out =
          &planes[((image * shape.size()) + (i % shape.channels * shape.positions()) + (i / shape.channels)) *
                  value_size];
      *out = static_cast<uint8_t>(pixels[i]);
      if (value_size > 1) std::memcpy(out, &pixels[i], value_size);
    }
    if (labels.empty()) return;
    identities[image] = checksum(bytes_of(pixels));
    thumbnails[image] = thumbnail_of(pixels, shape);
  });
  StoredImages stored =
      StoredImages::in_memory(std::move(planes), shape, {labels.begin(), labels.end()}, value_size > 1);
  stored.groups = find_originals(identities, labels, thumbnails);
  return ImageSet(std::move(stored));
}

size_t count_classes(std::span<const uint32_t> labels, size_t count) {
  if (labels.size() != count)
    refuse("there are {} labels, but there must be {}: one for each image or row", labels.size(), count);
  const std::set classes(labels.begin(), labels.end());
  if (classes.size() < 2) refuse("the labels have {} classes, but must have at least 2", classes.size());
  if (*classes.rbegin() >= classes.size())
    refuse("the labels reach {}, but have only {} classes: number them from 0, without gaps", *classes.rbegin(),
           classes.size());
  return classes.size();
}

}  // namespace nomp::detail

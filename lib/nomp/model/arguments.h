// These functions check what a program hands to the public classes, and convert it to the library's own types.
#pragma once

#include "nomp/images/input_format.h"
#include "nomp/model.h"
#include "nomp/model/recipe.h"

namespace nomp::detail {

/// Returns the options under the keys that a spec would give them.
Settings to_settings(const ClassifierOptions& options);
Settings to_settings(const ModelOptions& options);

/// Refuses an option that does not apply.
ModelRecipe to_recipe(const ModelOptions& options);
ModelRecipe to_recipe(const Settings& given, uint64_t& seed);

/// Refuses pixels that fill no whole images, or lie outside their range.
ImageSource to_source(const Images& images);
/// Also refuses images of any other shape.
ImageSource to_source(const Images& images, Shape shape);

/// Copies the images into canonical order. If there are labels, images that are copies of each other form groups.
ImageSet to_image_set(const Images& images, std::span<const uint32_t> labels = {});

void require_probabilities(bool has_them);

PixelRange range_of(const Images& images);

/// Refuses labels that are not one for each of `count` rows, or that skip a class.
size_t count_classes(std::span<const uint32_t> labels, size_t count);

}  // namespace nomp::detail

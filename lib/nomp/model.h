#pragma once

#include <filesystem>

#include "nomp/classify.h"
#include "nomp/features.h"

namespace nomp {

struct ModelOptions {
  std::vector<LayerOptions> layers = std::vector<LayerOptions>(1);
  ClassifierOptions classifier{};
  uint64_t seed = 1;
  /// A spec's "vote" and "data.mirror".
  Options more{};
  /// Where it is fitted, and where it predicts: see device.h. Its file does not say.
  std::string device{};
};

/// From images to classes. With the same images and options it is the model that `nomp train` makes.
class Model {
 public:
  /// The labels number the classes from 0, without gaps. Without `class_names`, those numbers are the names.
  static Model fit(const Images& images, std::span<const uint32_t> labels, const ModelOptions& options = {},
                   std::vector<std::string> class_names = {});

  /// The file of `nomp train` and `nomp predict`. Saving replaces any file at that path.
  static Model load(const std::filesystem::path& path, const std::string& device = {});
  void save(const std::filesystem::path& path) const;

  const std::vector<std::string>& class_names() const;

  /// The images have the shape of those that it was fitted to.
  std::vector<uint32_t> predict(const Images& images) const;

  /// A column for each class. Only a model whose classifier is "logistic" has them.
  Matrix probabilities(const Images& images) const;

 private:
  struct Parts;
  explicit Model(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace nomp

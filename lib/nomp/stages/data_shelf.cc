#include "nomp/stages/data_shelf.h"

namespace nomp::detail {

DataRequest to_request(const Settings& data) {
  const auto count_or_all = [&](std::string_view key) { return data.has(key) ? data.count(key) : 0; };
  return {.name = data.text("name"),
          .train_per_class = count_or_all("train_per_class"),
          .test_per_class = count_or_all("test_per_class"),
          .unlabeled = count_or_all("unlabeled"),
          .size = count_or_all("size")};
}

const ImageSet& split_of(const Dataset& dataset, std::string_view split) {
  if (split == "unlabeled") return dataset.unlabeled;
  return split == "test" ? dataset.test : dataset.train;
}

const Dataset& DataShelf::get(const Settings& data) {
  Settings images = data;
  images.erase("mirror");
  const std::string name = images.to_toml();
  const std::lock_guard lock(mutex_);
  if (!loaded_.contains(name)) loaded_.emplace(name, load_dataset(to_request(data), root_));
  return loaded_.at(name);
}

}  // namespace nomp::detail

#include "harness/data/dataset.h"

#include <algorithm>

#include "harness/data/data_options.h"
#include "harness/data/published/copy.h"
#include "harness/data/published/identity.h"
#include "harness/data/published/layout.h"
#include "harness/data/wrong_file.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// Why files that the user may take for the set will not do.
std::string other_version_in(const CatalogueEntry& entry, const fs::path& root) {
  std::vector<fs::path> folders{root / entry.folder};
  if (entry.name == "cifar10") folders.push_back(root / "cifar-10-batches-py");
  if (entry.name == "cifar100") folders.push_back(root / "cifar-100-python");
  try {
    for (const fs::path& folder : folders) {
      for (const fs::path& file : list_folder(folder)) refuse_if_other_version(file, folder.string());
    }
  } catch (const InputError& cause) {
    return fmt::format(" {}.", cause.what());
  }
  return "";
}

[[noreturn]] void report_missing(const CatalogueEntry& entry, const fs::path& root) {
  const fs::path folder = root / entry.folder;
  const std::string problem = list_folder(folder).empty()
                                  ? fmt::format("{} is not in {}", entry.title, folder.string())
                                  : fmt::format("{} is incomplete: {} lacks {}", entry.title, folder.string(),
                                                join(layout_of(entry).missing_from(folder)));
  double bytes = 0;
  for (const Download& download : entry.downloads) bytes += static_cast<double>(download.bytes);
  throw MissingData(
      fmt::format("{0}.{1}\nDownload it ({2}) with\n  nomp data fetch {3}{4}\nor take a copy that you have with\n"
                  "  nomp data import {3} PATH{4}",
                  problem, other_version_in(entry, root), format_size(bytes), entry.name, data_option(root)));
}

ImageSet first_of_each_class(const ImageSet& images, std::optional<size_t> wanted, std::string_view key,
                             const std::vector<std::string>& classes) {
  if (!wanted) return images;
  std::vector<size_t> seen(classes.size());
  std::vector<size_t> chosen;
  for (const size_t image : images.drawing_order()) {
    if (seen[images.labels()[image]]++ < *wanted) chosen.push_back(image);
  }
  std::ranges::sort(chosen);
  const auto rarest = std::ranges::min_element(seen);
  require(*rarest >= *wanted, key, *wanted, "this copy has only {} images of the class {}", *rarest,
          classes[static_cast<size_t>(rarest - seen.begin())]);
  return images.subset(chosen);
}

ImageSet first_unlabeled(const ImageSet& images, size_t wanted) {
  require(wanted <= images.size(), "data.unlabeled", wanted, "this copy has only {} unlabelled images", images.size());
  return images.subset(first_numbers(wanted));
}

size_t image_count(const Dataset& data) { return data.train.size() + data.test.size() + data.unlabeled.size(); }

}  // namespace

Dataset sample_of(const Dataset& whole, const DataOptions& request) {
  Dataset data = whole;
  data.train = first_of_each_class(whole.train, request.train_per_class, "data.train_per_class", data.class_names);
  data.test = first_of_each_class(whole.test, request.test_per_class, "data.test_per_class", data.class_names);
  data.unlabeled = first_unlabeled(whole.unlabeled, request.unlabeled.value_or(whole.unlabeled.size()));
  if (data.train.size() < whole.train.size()) data.folds.clear();
  const size_t done_without = request.unlabeled == 0U ? whole.unlabeled.size() : 0;
  if (image_count(data) + done_without < image_count(whole)) data.is_full = false;
  return data;
}

Dataset load_dataset(const DataOptions& request, const fs::path& root) {
  const CatalogueEntry entry = find_in_catalogue(request.name);
  const std::optional<fs::path> folder = find_copy(entry, root);
  if (!folder) report_missing(entry, root);
  Dataset data = sample_of(read_copy(entry, *folder), request);
  if (!request.unlabeled && lacks_unlabeled(entry, data)) data.is_full = false;
  if (request.size) {
    for (ImageSet* images : {&data.train, &data.test, &data.unlabeled})
      *images = images->resized(*request.size, request.enlarging);
  }
  return data;
}

DataOutline outline_of(const DataOptions& request) {
  const CatalogueEntry entry = find_in_catalogue(request.name);
  DataOutline outline = entry.outline;
  const auto sample = [&](std::string_view key, std::optional<size_t> wanted, size_t groups, size_t all) {
    if (!wanted) return all;
    require(*wanted <= all / groups, key, *wanted, "{} has only {}", entry.title, all / groups);
    return *wanted * groups;
  };
  outline.train = sample("data.train_per_class", request.train_per_class, outline.classes, outline.train);
  outline.test = sample("data.test_per_class", request.test_per_class, outline.classes, outline.test);
  outline.unlabeled = sample("data.unlabeled", request.unlabeled, 1, outline.unlabeled);
  if (outline.train < entry.outline.train) outline.folds = outline.fold_size = 0;
  if (request.size) outline.shape.height = outline.shape.width = *request.size;
  return outline;
}

std::vector<std::string> dataset_names() { return names_of(read_catalogue()); }

}  // namespace nomp::detail

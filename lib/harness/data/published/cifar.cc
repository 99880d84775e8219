// A CIFAR record is its label bytes, then three row-major planes. CIFAR-10 has one label; CIFAR-100 has a coarse one
// before the fine one that we use.
#include <algorithm>

#include "harness/data/published/layout.h"
#include "harness/data/wrong_file.h"
#include "nomp/base/check.h"

namespace nomp::detail {
namespace {

struct Variant {
  std::string_view title;
  size_t label_bytes;
  std::vector<std::string> train_files;
  std::string test_file;
  std::string names_file;
};

constexpr std::string_view kCoarseNamesFile = "coarse_label_names.txt";

Variant cifar10() {
  return {"CIFAR-10",
          1,
          {"data_batch_1.bin", "data_batch_2.bin", "data_batch_3.bin", "data_batch_4.bin", "data_batch_5.bin"},
          "test_batch.bin",
          "batches.meta.txt"};
}

Variant cifar100() { return {"CIFAR-100", 2, {"train.bin"}, "test.bin", "fine_label_names.txt"}; }

Variant variant_of(const CatalogueEntry& entry) { return layout_of(entry).name == "cifar10" ? cifar10() : cifar100(); }

size_t count_records(const CatalogueEntry& entry, std::string_view bytes, const fs::path& path) {
  refuse_if_foreign(bytes, path.string());
  const Variant variant = variant_of(entry);
  const size_t record = variant.label_bytes + entry.outline.shape.size();
  if (bytes.size() % record == 0) return bytes.size() / record;
  const Variant other = variant.label_bytes == 1 ? cifar100() : cifar10();
  const size_t other_record = other.label_bytes + entry.outline.shape.size();
  if (bytes.size() % other_record == 0) {
    refuse("{} is a {} file, not {}: it has {} bytes a record instead of {}", path.string(), other.title, variant.title,
           other_record, record);
  }
  refuse("{} is cut off: it ends {} bytes into record {}, of {} bytes. Download or unpack it again", path.string(),
         bytes.size() % record, (bytes.size() / record) + 1, record);
}

size_t count_split(const CatalogueEntry& entry, const fs::path& folder, const std::vector<std::string>& files,
                   size_t official) {
  std::vector<size_t> counts;
  size_t total = 0;
  for (const std::string& file : files) {
    total += counts.emplace_back(count_records(entry, MappedFile(folder / file).bytes(), folder / file));
  }
  // A batch cut between two records shows only beside a whole one. The batches of a sample differ by at most one.
  const auto [least, most] = std::ranges::minmax_element(counts);
  if (*most == official / files.size() && *least + 1 < *most) {
    refuse("{} is cut off: it has {} records of {}. Download or unpack it again",
           (folder / files[static_cast<size_t>(least - counts.begin())]).string(), *least, *most);
  }
  return total;
}

ImageCounts count_cifar(const CatalogueEntry& entry, const fs::path& folder) {
  const Variant variant = variant_of(entry);
  return {.train = count_split(entry, folder, variant.train_files, entry.outline.train),
          .test = count_split(entry, folder, {variant.test_file}, entry.outline.test)};
}

StoredImages read_cifar_split(const CatalogueEntry& entry, const fs::path& folder,
                              const std::vector<std::string>& files) {
  const size_t label_bytes = variant_of(entry).label_bytes;
  StoredImages images{.shape = entry.outline.shape};
  const size_t size = label_bytes + images.shape.size();
  for (const std::string& name : files) {
    const fs::path path = folder / name;
    const MappedFile& file = images.files.emplace_back(path);
    for (size_t i = 0; i < file.bytes().size() / size; ++i) {
      const std::string_view record = file.bytes().substr(i * size, size);
      images.labels.push_back(to_label(record[label_bytes - 1], 0, entry, path, i));
      images.pixels.push_back(record.substr(label_bytes));
    }
    file.release_pages();
  }
  return images;
}

StoredDataset read_cifar(const CatalogueEntry& entry, const fs::path& folder) {
  count_cifar(entry, folder);
  const Variant variant = variant_of(entry);
  return {.class_names = read_class_names(entry, folder / variant.names_file),
          .train = read_cifar_split(entry, folder, variant.train_files),
          .test = read_cifar_split(entry, folder, {variant.test_file})};
}

void write_cifar_split(const CatalogueEntry& entry, const StoredImages& images, const fs::path& folder,
                       const std::vector<std::string>& files) {
  const bool has_coarse_label = variant_of(entry).label_bytes == 2;
  const size_t total = images.pixels.size();
  for (size_t part = 0; part < files.size(); ++part) {
    AtomicFile file(folder / files[part]);
    for (size_t i = total * part / files.size(); i < total * (part + 1) / files.size(); ++i) {
      std::string record;
      if (has_coarse_label) record += static_cast<char>(entry.coarse_labels.at(images.labels[i]));
      record += static_cast<char>(images.labels[i]);
      file.write(record.append(images.pixels[i]));
    }
    file.commit();
  }
}

void write_cifar(const CatalogueEntry& entry, const StoredDataset& data, const fs::path& folder) {
  const Variant variant = variant_of(entry);
  write_cifar_split(entry, data.train, folder, variant.train_files);
  write_cifar_split(entry, data.test, folder, {variant.test_file});
  write_lines(folder / variant.names_file, data.class_names);
  if (variant.label_bytes == 2) write_lines(folder / kCoarseNamesFile, entry.coarse_classes);
}

Layout make_layout(std::string_view name, const Variant& variant) {
  Layout layout{name, variant.train_files, {variant.names_file}, false, read_cifar, count_cifar, write_cifar};
  layout.required_files.push_back(variant.test_file);
  if (variant.label_bytes == 2) layout.optional_files.emplace_back(kCoarseNamesFile);
  return layout;
}

}  // namespace

Layout cifar10_layout() { return make_layout("cifar10", cifar10()); }
Layout cifar100_layout() { return make_layout("cifar100", cifar100()); }

}  // namespace nomp::detail

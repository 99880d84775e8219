#include "harness/data/data_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "nomp/base/machine.h"
#include "nomp/base/text.h"
#include "support/checks.h"
#include "support/datasets.h"

namespace nomp::detail {
namespace {

constexpr const char* kDebians = "/usr/share/datasets/fashion-mnist";

using Pixels = std::vector<float>;

Pixels pixels_of(const ImageSet& images, size_t image) {
  Pixels pixels(images.shape().size());
  images.read(image, pixels);
  return pixels;
}

struct DataFolder {
  TemporaryFolder root;
  fs::path cifar10 = root / "cifar-10-batches-bin";
  fs::path stl10 = root / "stl10_binary";
  fs::path fashion = root / "fashion-mnist";

  Dataset load(const DataOptions& request) const { return load_dataset(request, root.path()); }
  std::string why_not(const DataOptions& request) const {
    return refusal([&] { load(request); });
  }
};

TEST_CASE("data: images are ordered by digest, then label, and read by row, column and channel") {
  // The SHA-256 of "abc" starts with ba78, and that of "abd" with a52d.
  const ImageSet images({'a', 'b', 'c', 'a', 'b', 'd', 'a', 'b', 'c'}, {1, 1, 3}, {7, 9, 2});
  CHECK(images.labels() == std::vector<uint32_t>{9, 2, 7});
  CHECK(pixels_of(images, 0) == Pixels{'a', 'b', 'd'});
  CHECK(pixels_of(ImageSet({1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 255}, {2, 3, 2}), 0) ==
        Pixels{1, 11, 2, 12, 3, 13, 4, 14, 5, 15, 6, 255});
  CHECK(ImageSet().size() == 0);
}

TEST_CASE("data: resizing averages areas and keeps the fingerprint") {
  const ImageSet image({0, 30, 60, 90, 120, 150, 180, 210, 240}, {3, 3, 1});
  CHECK(pixels_of(image.resized(1), 0) == Pixels{120});
  CHECK(pixels_of(image.resized(2), 0) == Pixels{40, 80, 160, 200});
  CHECK(pixels_of(image.resized(6), 0)[8] == 30);
  CHECK(image.resized(2).fingerprint() == image.fingerprint());
}

TEST_CASE("data: a cubic enlarges as Pillow does, keeps to black and white, and leaves shrinking to the areas") {
  const ImageSet image({0, 30, 60, 90, 200, 150, 180, 10, 240}, {3, 3, 1});
  // From Image.resize((5, 5), BICUBIC) in mode F.
  const Pixels pillow{-8.6009F,  -0.0014F,  17.1698F,  41.6404F,  55.9274F,  22.2092F,  52.7734F,  98.1343F,  94.4152F,
                      86.7375F,  81.6981F,  130.8209F, 200.0000F, 172.4627F, 146.2264F, 157.6105F, 122.7979F, 84.2537F,
                      164.4397F, 222.1388F, 201.2175F, 108.5089F, -4.3396F,  150.1507F, 265.7458F};
  const Pixels enlarged = pixels_of(image.resized(5, Enlarging::kCubic), 0);
  for (size_t i = 0; i < pillow.size(); ++i)
    CHECK(enlarged[i] == doctest::Approx(std::clamp(pillow[i], 0.0F, 255.0F)).epsilon(1e-4));
  CHECK(pixels_of(image.resized(2, Enlarging::kCubic), 0) == pixels_of(image.resized(2), 0));
}

TEST_CASE_FIXTURE(DataFolder, "data: Debian's Fashion-MNIST has the published fingerprints" *
                                  doctest::skip(!fs::exists(kDebians))) {
  const Dataset data = load({.name = "Fashion_MNIST"});
  CHECK(data.train.fingerprint() == "51e2b8d07e1064ddbf0a5749819ac78eac24fe36ffffe17cf3fe51593e3fe7e7");
  CHECK(data.test.fingerprint() == "d1a9ba83c4e64a98564473a71edd58f5db03c3fabba104305362b7a66be08771");
  CHECK(data.is_full);
  CHECK(data.train.shape() == Shape{28, 28, 1});
  CHECK(!load({.name = "fashion-mnist", .test_per_class = 999}).is_full);
}

TEST_CASE_FIXTURE(DataFolder, "data: a sample is the first of each class, however the files are ordered") {
  write_cifar10(root.path(), 3, 2);
  const Dataset whole = load({.name = "CIFAR-10"});
  CHECK(!whole.is_full);
  CHECK(whole.class_names[3] == "cat");
  const std::string first_batch = read_file(cifar10 / "data_batch_1.bin");
  fs::rename(cifar10 / "data_batch_5.bin", cifar10 / "data_batch_1.bin");
  write_file(cifar10 / "data_batch_5.bin", first_batch);
  CHECK(load({.name = "cifar10"}).train.fingerprint() == whole.train.fingerprint());

  const Dataset sample = load({.name = "cifar10", .train_per_class = 1});
  REQUIRE(sample.train.size() == 10);
  CHECK(sample.train.fingerprint() != whole.train.fingerprint());
  CHECK(sample.test.fingerprint() == whole.test.fingerprint());
  const std::vector<uint32_t>& labels = whole.train.labels();
  for (size_t image = 0; image < 10; ++image) {
    const auto first = static_cast<size_t>(std::ranges::find(labels, sample.train.labels()[image]) - labels.begin());
    CHECK(pixels_of(sample.train, image) == pixels_of(whole.train, first));
  }
  CHECK_MENTIONS(why_not({.name = "cifar10", .test_per_class = 3}), "test_per_class is 3, but this copy has only 2");
  CHECK_MENTIONS(why_not({.name = "cifar10", .unlabeled = 3}), "is 3, but this copy has only 0");
}

TEST_CASE_FIXTURE(DataFolder, "data: CIFAR-100 gives the fine label and row-major planes") {
  std::string record = "\x04\x49" + std::string(3072, '\0');
  record[2 + 1024 + (5 * 32) + 7] = '\xF0';
  write_file(root / "cifar-100-binary/train.bin", record);
  write_file(root / "cifar-100-binary/test.bin", record);
  const Dataset data = load({.name = "cifar100"});
  CHECK(data.class_names[data.train.labels()[0]] == "shark");
  CHECK(pixels_of(data.train, 0)[(((5 * 32) + 7) * 3) + 1] == 240);
}

TEST_CASE_FIXTURE(DataFolder, "data: a wrong CIFAR file is refused by its cause") {
  write_cifar10(root.path(), 1, 1);
  const auto with_batch = [&](const std::string& bytes) {
    write_file(cifar10 / "data_batch_2.bin", bytes);
    return why_not({.name = "cifar10"});
  };
  CHECK_MENTIONS(with_batch(std::string(6148, '\1')), "is a CIFAR-100 file, not CIFAR-10: it has 3074 bytes");
  CHECK_MENTIONS(with_batch(std::string(4600, '\1')), "data_batch_2.bin is cut off");
  CHECK_MENTIONS(with_batch("\n<!DOCTYPE html><html>404</html>"), "HTML");
  CHECK_MENTIONS(with_batch("\x80\x02}q\x01(U\x0b"
                            "batch_labelq\x02u."),
                 "Python pickle");
  CHECK_MENTIONS(with_batch("version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
  CHECK_MENTIONS(with_batch(std::string(3073, '\x0A')), "label 10");

  // Exactly half of an official batch is a whole number of records.
  for (int batch = 1; batch <= 5; ++batch) {
    fs::resize_file(cifar10 / fmt::format("data_batch_{}.bin", batch), size_t{3073} * (batch == 4 ? 5000 : 10000));
  }
  CHECK_MENTIONS(why_not({.name = "cifar10"}), "data_batch_4.bin is cut off: it has 5000 records of 10000");
}

TEST_CASE_FIXTURE(DataFolder, "data: missing data gets the commands that bring it") {
  const auto missing = [](const std::string& name, const fs::path& under) {
    return refusal<MissingData>([&] { load_dataset({.name = name}, under); });
  };
  const fs::path spaced = root / "my data";
  CHECK_MENTIONS(missing("CIFAR-10", spaced), fmt::format("nomp data fetch cifar10 --data '{}'", spaced.string()));
  CHECK_MENTIONS(missing("cifar100", spaced), "nomp data import cifar100 PATH --data '");
  write_file(stl10 / "train_y.bin", "\1");
  CHECK_MENTIONS(missing("stl10", root.path()), "lacks train_X.bin");
  write_file(root / "cifar-10-batches-py/data_batch_1", "\x80\x02.");
  CHECK_MENTIONS(missing("cifar10", root.path()), "Python pickles");
  CHECK_MENTIONS(why_not({.name = "cifra10"}), "Did you mean cifar10?");

  const fs::path before = fs::current_path();
  fs::current_path(root.path());
  const std::string by_default = missing("cifar10", "datasets");
  fs::current_path(before);
  CHECK_MENTIONS(std::string_view{by_default}, "nomp data fetch cifar10\n");
}

TEST_CASE_FIXTURE(DataFolder, "data: STL-10 is column-major, labelled from 1, with folds in the file's order") {
  // Image i is black but for the number i in its first column and a green dot at row 4, column 90.
  constexpr size_t kImages = 300;
  constexpr size_t kPlane = size_t{96} * 96;
  constexpr size_t kRow = size_t{96} * 3;
  std::string images(kImages * 3 * kPlane, '\0');
  std::string labels;
  for (size_t i = 0; i < kImages; ++i) {
    char* image = &images[i * 3 * kPlane];
    image[0] = static_cast<char>(i % 256);
    image[1] = static_cast<char>(i / 256);
    image[kPlane + (size_t{90} * 96) + 4] = 90;
    labels += static_cast<char>((i % 10) + 1);
  }
  write_stl10(root.path(), 1, 1, 3, 1);
  write_file(stl10 / "train_X.bin", images);
  write_file(stl10 / "train_y.bin", labels);
  write_file(stl10 / "fold_indices.txt",
             "\xEF\xBB\xBF"
             "299 0 256 \r\n1\t2 3\r\n\r\n");
  write_file(stl10 / "class_names.txt", "\xEF\xBB\xBF" + join(split("a b c d e f g h i j", ' '), "\r\n") + "\r\n");

  const Dataset data = load({.name = "STL-10"});
  CHECK(join(data.class_names, "") == "abcdefghij");
  CHECK(pixels_of(data.train, 0)[(4 * kRow) + 270 + 1] == 90);
  REQUIRE(data.folds.size() == 2);
  CHECK(std::ranges::is_sorted(data.folds[0]));
  std::set<size_t> numbers;
  for (const size_t image : data.folds[0]) {
    const Pixels pixels = pixels_of(data.train, image);
    const auto number = static_cast<size_t>(pixels[0] + (256 * pixels[kRow]));
    numbers.insert(number);
    CHECK(data.train.labels()[image] == number % 10);
  }
  CHECK(numbers == std::set<size_t>{0, 256, 299});

  const Dataset small = load({.name = "stl10", .train_per_class = 2, .unlabeled = 2, .size = 32});
  CHECK(small.folds.empty());
  CHECK(small.unlabeled.size() == 2);
  CHECK(small.unlabeled.labels().empty());
  CHECK(small.unlabeled.shape() == Shape{32, 32, 3});
  CHECK(pixels_of(small.train, 0)[((32 + 30) * 3) + 1] == 10);

  write_file(stl10 / "fold_indices.txt", "1 300\n");
  CHECK_MENTIONS(why_not({.name = "stl10"}), "\"300\"");
  write_file(stl10 / "fold_indices.txt", "1 2\n3");
  CHECK_MENTIONS(why_not({.name = "stl10"}), "fold 2 has 1 indices");
  write_file(stl10 / "train_y.bin", std::string(kImages, '\0'));
  CHECK_MENTIONS(why_not({.name = "stl10"}), "labels are 1 to 10");
  write_file(stl10 / "train_X.bin", images.substr(0, images.size() / 2));
  CHECK_MENTIONS(why_not({.name = "stl10"}), "has 150 images");
  write_file(stl10 / "train_X.bin", images.substr(0, 100));
  CHECK_MENTIONS(why_not({.name = "stl10"}), "cut off");
}

TEST_CASE_FIXTURE(DataFolder, "data: hashed images do not stay in memory") {
  write_stl10(root.path(), 1, 1, 0, 1);
  fs::resize_file(stl10 / "unlabeled_X.bin", size_t{3000} * 3 * 96 * 96);
  [[maybe_unused]] const uint64_t before = resident_memory();
  const Dataset data = load({.name = "stl10"});
  CHECK(data.unlabeled.size() == 3000);
#ifdef NOMP_SANITIZE
  MESSAGE("skipped: the limit on memory, since AddressSanitizer holds on to what is freed");
#else
  CHECK(resident_memory() < before + (40 << 20));
#endif
}

TEST_CASE_FIXTURE(DataFolder, "data: IDX is read plain, and refused when cut or inconsistent") {
  const std::string images = std::string("\0\0\x08\x03\0\0\0\1\0\0\0\x1c\0\0\0\x1c\0\x07", 18) + std::string(782, '\0');
  const std::string labels("\0\0\x08\x01\0\0\0\1\x09", 9);
  for (const std::string split : {"train", "t10k"}) {
    write_file(fashion / (split + "-images-idx3-ubyte"), images);
    write_file(fashion / (split + "-labels-idx1-ubyte"), labels);
  }
  const Dataset data = load({.name = "fashion-mnist"});
  CHECK(data.class_names[data.test.labels()[0]] == "Ankle boot");
  CHECK(pixels_of(data.test, 0)[1] == 7);
  CHECK(!data.is_full);

  const auto with_images = [&](const std::string& bytes) {
    write_file(fashion / "t10k-images-idx3-ubyte", bytes);
    return why_not({.name = "fashion-mnist"});
  };
  CHECK_MENTIONS(with_images(labels), "not an IDX file of 8-bit images");
  CHECK_MENTIONS(with_images(images.substr(0, 790)), "cut off");
  CHECK_MENTIONS(with_images(images + "x"), "more than its header says");
  CHECK_MENTIONS(with_images(std::string(images).replace(4, 1, "\xFF")), "header claims");
  if (!fs::exists(kDebians)) {
    MESSAGE("skipped: the gzipped files, which come from the package dataset-fashion-mnist");
    return;
  }
  const fs::path debian = kDebians;
  const std::string gzipped = read_file(debian / "t10k-images-idx3-ubyte.gz");
  CHECK_MENTIONS(with_images(gzipped), "has 10000 images");
  // A gzip file that starts with an uncompressed block, and is large enough to hold what its IDX header claims.
  const std::string claim = std::string("\x1f\x8b\x08\0\0\0\0\0\0\0\0\xff\xff\0\0", 15) +
                            images.substr(0, 16).replace(5, 1, "\x55") + std::string(size_t{5} << 20, '\0');
  CHECK_MENTIONS(with_images(claim), "an IDX file may hold at most 4.0 GB");
  write_file(fashion / "t10k-labels-idx1-ubyte", read_file(debian / "t10k-labels-idx1-ubyte.gz"));
  CHECK_MENTIONS(with_images(gzipped.substr(0, gzipped.size() / 2)), "cut off");
  CHECK_MENTIONS(with_images(std::string(gzipped).replace(gzipped.size() - 8, 4, "CRC!")), "damaged");
}

TEST_CASE("data: an outline follows the request without any files") {
  CHECK(dataset_names() == std::vector<std::string>{"cifar10", "cifar100", "stl10", "fashion-mnist"});
  CHECK(outline_of({.name = "stl10"}).fold_size == 1000);
  const DataOutline outline = outline_of({.name = "stl10", .train_per_class = 7, .unlabeled = 50, .size = 32});
  CHECK(outline.shape == Shape{32, 32, 3});
  CHECK(outline.train == 70);
  CHECK(outline.test == 8000);
  CHECK(outline.unlabeled == 50);
  CHECK(outline.folds == 0);
  CHECK_MENTIONS(refusal([] { outline_of({.name = "cifar100", .train_per_class = 501}); }),
                 "is 501, but CIFAR-100 has only 500");
}

}  // namespace
}  // namespace nomp::detail

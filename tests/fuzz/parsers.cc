#include "fuzz/parsers.h"

#include <array>
#include <fstream>

#include "harness/data/pictures/formats/readers.h"
#include "harness/data/published/layout.h"
#include "harness/io/npy.h"
#include "harness/pipeline/classifier_stage.h"
#include "harness/pipeline/measurement.h"
#include "nomp/base/check.h"
#include "nomp/base/parallel.h"
#include "nomp/model/model_file.h"
#include "nomp/model/predictor.h"
#include "nomp/network/feature_shard.h"

namespace nomp::detail {
namespace {

using namespace std::string_literals;

const fs::path& scratch() {
  static const TemporaryFolder kFolder;
  return kFolder.path();
}

/// Without write_file()'s wait for the disk.
fs::path put_file(const fs::path& name, std::string_view bytes) {
  std::ofstream(scratch() / name, std::ios::binary) << bytes;
  return scratch() / name;
}

void parse_npy(std::string_view bytes) {
  const NpyReader file(put_file("array.npy", bytes), NpyReader::Text::kAllowed);
  size_t values = 1;
  for (const size_t size : file.shape()) values *= size;
  if (values > 0) file.bytes_of_value(values - 1);
  if (file.type().starts_with('U') || file.type().starts_with('S')) return;
  if (values > 0 && !file.shape().empty()) {
    std::vector<float> item(values / file.shape()[0]);
    file.read_item(file.shape()[0] - 1, item);
  }
  if (file.type() == "u1") {
    file.read_bytes();
  } else {
    read_npy(scratch() / "array.npy");
  }
}

std::vector<std::string> npy_examples() {
  std::string fortran = npy_header(">f8", {2, 2}) + std::string(32, '@');
  fortran.replace(fortran.find("False"), 5, "True ");
  return {npy_header("<f4", {2, 3}) + std::string(24, '\1'), npy_header("<f2", {3}) + std::string(6, '\1'), fortran,
          npy_header("<U2", {2}) + std::string(16, 'a'), to_npy({{2, 2, 1, 3}, std::vector<uint8_t>(12)})};
}

/// The images' file, then "||", then the labels'.
void parse_idx(std::string_view bytes) {
  const size_t cut = std::min(bytes.find("||"), bytes.size());
  const Layout layout = idx_layout();
  for (const std::string& name : layout.required_files) {
    put_file(name, name.find("images") != std::string::npos ? bytes.substr(0, cut)
                                                            : bytes.substr(std::min(cut + 2, bytes.size())));
  }
  static const CatalogueEntry kEntry = [] {
    CatalogueEntry entry = find_in_catalogue("fashion-mnist");
    entry.outline.shape = {2, 2, 1};
    return entry;
  }();
  layout.count(kEntry, scratch());
  layout.read(kEntry, scratch());
}

std::vector<std::string> idx_examples() {
  const std::string images = "\0\0\10\3\0\0\0\1\0\0\0\2\0\0\0\2wxyz||"s;
  const std::string gzipped_labels =
      "\37\213\10\0\0\0\0\0\2\3\143\140\340\140\144\140\140\140\144\7\0\216\55\305\231\11\0\0\0"s;
  return {images + "\0\0\10\1\0\0\0\1\7"s, images + gzipped_labels};
}

void parse_pnm(std::string_view bytes) {
  const PictureFile file{"", "the picture", bytes, "PGM", true};
  if (!has_pnm_header(bytes)) file.refuse_as_broken();
  read_pnm(file);
}

std::vector<std::string> pnm_examples() {
  return {"P1 3 2 010 110", "P2 # a note\n2 1 15 3 12", "P4 9 2 wxyz", "P6 1 1 65535 uvwxyz"};
}

/// The bytes are tried as a file, and as the contents under a right checksum.
void parse_and_predict(std::string_view bytes) {
  const TrainedModel model = parse_model(bytes.starts_with(kModelMark) ? std::string(bytes) : seal_model(bytes));
  const ImageSource ramp{1, model.input_format.shape(), [](size_t, std::span<float> pixels) {
                           for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<float>(i * i % 256);
                         }};
  Progress silent;
  with_threads(1, [&] { decide(score_images(model, ramp, size_t{4} << 20, silent)); });
}

std::vector<std::string> model_examples() {
  const std::string file = read_file(fs::path(NOMP_SOURCE) / "tests/fixtures/model-1/stripes.model");
  const std::string newest = read_file(fs::path(NOMP_SOURCE) / "tests/fixtures/model-4/stripes.model");
  return {file, std::string(unseal_model(to_bytes(parse_model(file))).bytes), std::string(unseal_model(newest).bytes)};
}

void read_payload(char kind, std::string_view payload) {
  ByteReader reader(payload);
  if (kind == 'd') Vectors::read(reader);
  if (kind == 'c') Predictions::from_payload(payload);
  if (kind == 'w') to_classifier(payload, 1, 3);
  if (kind == 'm') Measurements(payload).get("value");
  if (kind != 'f') return;
  const FeatureShard shard(payload);
  for (size_t image = 0; image < shard.images(); ++image) {
    SparseMatrix row;
    shard.read(image, image % 2 == 0 ? Pooling::kMean : Pooling::kMax, 0, row);
  }
}

constexpr std::string_view kKey = "key";

/// The first byte says what the rest is: a whole entry, its header under a right checksum, or one kind of payload.
void parse_cache(std::string_view bytes) {
  const char kind = ByteReader(bytes).get<char>();
  bytes.remove_prefix(1);
  if (kind != 'e' && kind != 'h') {
    read_payload(kind, bytes);
    return;
  }
  const fs::path path = scratch() / "entries" / kKey;
  make_folder(path.parent_path());
  if (kind == 'h') write_sealed(path, {bytes, "payload"});
  if (kind == 'e') put_file(path, bytes);
  if (!Cache(scratch()).open(Key(kKey))) fail("the entry is damaged");
}

std::vector<std::string> cache_examples() {
  const Settings environment = Settings().set("text", "a").set("flag", true).set("list", std::vector{1.0, 2.0});
  Cache(scratch()).store(Key(kKey), {{{"stage", {1, 2, 3}}}, environment}, "payload");
  const std::string entry = read_file(scratch() / "entries" / kKey);
  const Matrix matrix{{1, 0, 2}, {0, 3, 0}};
  SparseMatrix sparse{.cols = 3};
  sparse.append(matrix.row(0));
  ByteWriter atoms;
  Vectors(sparse).write(atoms);
  return {
      "e" + entry,
      "h" + std::string(unseal(entry).value().header),
      "d" + atoms.take(),
      "c" + Predictions{{0, 1}, matrix, 1, Pooling::kMax, ""}.to_payload(),
      "w" + PartWriter().number(1).array(std::vector{1.0F}).text("linear").array(matrix.values()).flag(false).take(),
      "m" + Measurements().add("value", 1).to_payload(),
      "f" + pack_shard(3, {pack_image(matrix.row(0), matrix.row(0)), pack_image(matrix.row(1), matrix.row(1))})};
}

constexpr std::array kParsers{
    Parser{"npy", parse_npy, npy_examples},       Parser{"idx", parse_idx, idx_examples},
    Parser{"pnm", parse_pnm, pnm_examples},       Parser{"model", parse_and_predict, model_examples},
    Parser{"cache", parse_cache, cache_examples},
};

}  // namespace

bool Parser::accepts(std::string_view bytes) const {
  try {
    parse(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::span<const Parser> parsers() { return kParsers; }

}  // namespace nomp::detail

// The readers against Pillow and tifffile. picture_forms.py writes the files, and says what each must give.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "harness/commands/given_pictures.h"
#include "harness/data/pictures/picture_file.h"
#include "harness/io/process.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

void check_values(const fs::path& file, float tolerance) {
  const NpyReader array(file.string() + ".npy");
  const Shape shape{array.shape()[1], array.shape()[2], array.shape()[3]};
  std::vector<float> wanted(shape.size());
  array.read_item(0, wanted);
  const StoredPicture picture = decode_picture(file);
  REQUIRE(picture.shape.height == shape.height);
  REQUIRE(picture.shape.width == shape.width);
  CHECK(shape_of_picture(file).width == shape.width);
  CHECK(picture.has_opacity == (file.stem().string().find("opacity") != std::string::npos));
  // Grey may come as one channel or as three equal ones.
  const size_t channels = std::max(shape.channels, picture.shape.channels);
  REQUIRE((shape.channels == picture.shape.channels || shape.channels * picture.shape.channels == kRgb));
  const auto index = [&](size_t i, Shape of) { return (i / channels * of.channels) + (i % channels % of.channels); };
  float worst = 0;
  const auto compare = [&](const auto& values) {
    for (size_t i = 0; i < shape.positions() * channels; ++i)
      worst = std::max(worst, std::abs(values[index(i, picture.shape)] - wanted[index(i, shape)]));
  };
  std::visit(compare, picture.values);
  CHECK(worst <= tolerance);
}

TEST_CASE("picture forms: each file gives the pixels of Pillow or tifffile, or a message that names the cause") {
  const TemporaryFolder folder;
  const Finished written = run_program({NOMP_PYTHON, "-B", NOMP_SOURCE "/tests/data/picture_forms.py", folder.path()});
  REQUIRE_MESSAGE(written.status == 0, written.err);
  for (const auto& [kind, tolerance] : {std::pair("exact", 0.0F), {"close", 3.0F}}) {
    for (const fs::path& file : list_folder(folder / kind)) {
      CAPTURE(file);
      const float most = tolerance;
      if (file.extension() != ".npy") CHECK(refusal([&] { check_values(file, most); }) == "(nothing was refused)");
    }
  }
  for (const fs::path& cause : list_folder(folder / "refused")) {
    for (const fs::path& file : list_folder(cause)) {
      CAPTURE(file);
      // The message starts with the path, which has the cause in it.
      const std::string message = refusal([&] { decode_picture(file); });
      CHECK_MENTIONS(message, file.string());
      CHECK_MENTIONS(message.substr(std::min(file.string().size(), message.size())), cause.filename().string());
      CHECK(looks_like_picture(file) == (file.extension() != ".txt"));
    }
  }
  // A forked process would wait for them for ever, and they sometimes lose a decoder's error.
  for (const fs::path& thread : list_folder("/proc/self/task")) {
    std::string name;
    std::ifstream(thread / "comm") >> name;
    CHECK(name != "libvips");
  }
}

TEST_CASE("picture forms: a PGM's own white is white, beside any other picture and for any model") {
  const TemporaryFolder folder;
  const auto read = [&](const std::vector<int>& whites, Scale model) {
    std::vector<fs::path> files;
    for (const int white : whites) {
      files.push_back(folder / (std::to_string(white) + ".pgm"));
      write_file(files.back(), fmt::format("P2 1 1 {} {}\n", white, white / 3));
    }
    Progress silent;
    const GivenPictures pictures(files, {.framed = {1, 1, 1}, .range = PixelRange{model, model.white}}, {}, silent);
    std::vector<float> pixels(files.size());
    for (size_t i = 0; i < pixels.size(); ++i) pictures.source().read(i, {&pixels[i], 1});
    return pixels;
  };
  CHECK(read({15, 63, 255, 999, 4095}, {0, 255}) == std::vector<float>(5, 85));
  CHECK(read({15, 1023, 4095}, {0, 4095}) == std::vector<float>(3, 85));
  // An earlier release settled this range on such files.
  CHECK(read({15}, {0, 15}) == std::vector<float>{85});
  // A window that the user chose counts in the file's own numbers.
  CHECK(read({4095}, {0, 1365}) == std::vector<float>{255});
}

}  // namespace
}  // namespace nomp::detail

#include "device/devices.h"
#include "nomp/device.h"
#include "nomp/learn.h"
#include "nomp/model.h"
#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

TEST_CASE("device: the public classes run where they are told to") {
  const Matrix signals = random_matrix(90, 9, 2, true);
  std::vector<uint32_t> labels(signals.rows());
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = signals(i, 0) > 0.6F ? 1 : 0;
  const auto check = [](const auto& compute) {
    const uint64_t before = first_device().traffic().launches;
    const auto of_cpu = compute("cpu");
    CHECK(first_device().traffic().launches == before);
    CHECK((compute("opencl:0") == of_cpu));
    CHECK(first_device().traffic().launches > before);
  };
  check([&](const char* device) { return learn(signals, {.atoms = 12, .rounds = 2, .device = device}).atoms; });
  check([&](const char* device) {
    return Coder(random_matrix(30, 9, 1), {.sparsity = 3, .device = device}).encode(signals);
  });
  check([&](const char* device) {
    return Classifier({.c = {1}}, 1, device).fit(to_sparse(signals), labels).scores(to_sparse(signals));
  });
  std::vector<uint8_t> pixels;
  for (const Matrix drawn = random_matrix(6, 64, 3, true); const float value : drawn.values())
    pixels.push_back(static_cast<uint8_t>(50 * value));
  const Images images{pixels, 8, 8, 1};
  const std::vector<LayerOptions> layers{{.features = 24, .patch = 5, .samples = 100, .more = {{"rounds", 2}}}};
  check([&](const char* device) { return ImageFeatures(layers, 1, device).fit(images).transform(images); });
  check([&](const char* device) {
    return Model::fit(images, std::vector<uint32_t>{0, 1, 0, 1, 0, 1}, {.layers = layers, .device = device})
        .predict(images);
  });

  CHECK_MENTIONS(refusal([&] { Model::fit(images, labels, {.device = "opencl:99"}); }), "no device");
  CHECK(list_devices().at(1).obstacle.empty());
  CHECK_MENTIONS(refusal([&] { Coder(signals, {.device = "cuda"}); }), "must be cpu, gpu");
  CHECK_MENTIONS(refusal([&] { learn(signals, {.method = "ksvd", .atoms = 6, .coding = {.device = "cpu"}}); }),
                 "device");
}

}  // namespace
}  // namespace nomp::detail

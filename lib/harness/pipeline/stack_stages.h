// The stages that learn a stack: its whitening, each layer's dictionary, and a picture of its first atoms.
#pragma once

#include "harness/engine/task.h"
#include "nomp/network/learning.h"

namespace nomp::detail {

/// The images that a stage reads, and the layers that it runs. It has no encoder, so cells that differ only in those
/// share dictionaries.
struct StackInput {
  std::string split{};
  std::string fingerprint{};
  std::optional<size_t> size{};
  Enlarging enlarging = Enlarging::kArea;
  Contrast contrast{};
  std::vector<Wiring> wiring{};

  void fields(Fields& visit);

  const ImageSet& images(const Work& work) const { return work.images(split, fingerprint); }

  /// From the keys of the whitening and of each dictionary, as far as those are learned.
  Stack load(Work& work, std::span<const Key> keys) const;
};

/// A stage that draws samples of its top layer's input.
struct SamplingTask : Task {
  StackInput input;
  uint64_t seed = 0;
  size_t samples = 0;

  void fields(Fields& visit) override;
  Vectors draw(Work& work) const;
};

struct WhiteningTask final : SamplingTask {
  /// None: there is no whitening.
  std::optional<double> epsilon;

  void fields(Fields& visit) override;
  std::string run(Work& work) const override;
};

struct DictionaryTask : SamplingTask {
  Chosen<Learner> learner;

  /// Above the first layer, the samples come from a pass through the layers below.
  DeviceUse device_use() const override {
    return input.wiring.size() > 1 || learner->has_kernel() ? DeviceUse::kPart : DeviceUse::kNone;
  }
  void fields(Fields& visit) override;
  std::string run(Work& work) const override;
};

/// The payload is an .npy file of bytes: atoms × height × width × channels.
struct AtomsTask final : Task {
  StackInput input;
  size_t channels = 0;

  Product product() const override { return Product::kPicture; }
  void fields(Fields& visit) override;
  std::string run(Work& work) const override;
};

inline const Registered<WhiteningTask> kWhiteningTask("whitening", "", 1);
inline const Registered<DictionaryTask> kDictionaryTask("dictionary", "", 1);
inline const Registered<AtomsTask> kAtomsTask("atoms", "", 1);

}  // namespace nomp::detail

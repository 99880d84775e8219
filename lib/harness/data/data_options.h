#pragma once

#include "harness/data/dataset.h"
#include "harness/data/own/own_images.h"
#include "nomp/base/fields.h"

namespace nomp::detail {

/// What becomes of pictures whose copy or group is in another of the splits that the data came with.
enum class Overlap : uint8_t { kRefused, kDropped, kKept };

/// A spec's [data].
struct DataOptions {
  std::string name{};
  std::optional<size_t> train_per_class{};
  std::optional<size_t> test_per_class{};
  std::optional<size_t> unlabeled{};
  std::optional<size_t> size{};
  Enlarging enlarging = Enlarging::kArea;

  /// The options from here on are for a user's own data. `path` is only a name, since results are shared.
  std::string path{};
  /// The layout's own `path` is left empty.
  OwnLocation layout{};
  Overlap overlap = Overlap::kRefused;
  std::vector<double> range{};
  Framing framing = kDefaultFraming;
  double test_fraction = 0.2;
  std::optional<size_t> split_per_class{};
  uint64_t split_seed = 1;
  std::optional<size_t> splits{};
  std::string fingerprint{};

  /// Where `path` leads on this machine. No spec sets it, and no record holds it.
  std::string location{};

  void fields(Fields& visit);

  bool is_own() const { return !path.empty(); }
  OwnRequest own_request() const;

  /// These convert to and from a stage's `source`, which holds all that it takes to find the images.
  Settings to_source() const;
  static DataOptions from_source(const Settings& source);
};

}  // namespace nomp::detail

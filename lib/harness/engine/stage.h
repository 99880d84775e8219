#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "nomp/base/settings.h"

namespace nomp::detail {

/// A key is a stage's kind, a hyphen, and a hash of all that decides its result.
using Key = std::string;

std::string_view kind_of(std::string_view key);

/// What a kind of stage yields, as far as the harness treats its results differently.
enum class Product : uint8_t {
  kOther,
  kImageRows,  ///< a row for each image: the bulk of the cache, and what a model computes again for new images
  kBallot,     ///< one stack's part in a vote, of which the results folder keeps a copy
  kPicture,    ///< a picture of atoms, on which no value depends
};

/// Asks the task of the key's kind. A kind that this build does not have yields kOther.
Product product_of(std::string_view key);

/// How much of a stage's work runs on a device, if the run has one. The CPU does the rest.
enum class DeviceUse : uint8_t { kNone, kPart, kAll };

/// Returns how much of two pieces of work, taken together, runs on the device.
constexpr DeviceUse combined(DeviceUse one, DeviceUse other) { return one == other ? one : DeviceUse::kPart; }

/// A piece of cached work, as plain data: it can be written to a file and run elsewhere with no spec.
struct Stage {
  std::string kind{};
  Settings settings{};
  std::vector<Key> inputs{};
  /// The version of each algorithm that it runs, by name.
  Settings versions{};
  /// This says where the images are. It is not in the key, which has their fingerprint among the settings instead.
  Settings source{};
  /// The share of its estimated time that goes into drawing samples. Only a local run's progress needs it, so it is
  /// neither in the key nor written.
  double drawing_share = 0;
  /// The task sets this for planning. It too is neither in the key nor written.
  DeviceUse device_use = DeviceUse::kNone;

  Key key() const;
  void write(ByteWriter& writer) const;
  static Stage read(ByteReader& reader);
};

struct Estimate {
  /// Times are in seconds of one core, and sizes in bytes.
  double seconds = 0;
  /// Stages that share a pass pay this time only once.
  double pass_seconds = 0;
  double memory = 0;
  double disk = 0;
  /// For a stage with a pass, this is its `disk` together with that of the data set's other shards.
  double all_shards_disk = 0;
  /// This is the most threads that the stage can keep busy.
  size_t width = SIZE_MAX;
  /// A refusal names these as the settings to lower.
  std::string driven_by{};
};

struct Node {
  Stage stage{};
  /// Progress shows this label, such as "layer 1 dictionary".
  std::string label{};
  Estimate estimate{};
  /// These name the steps of the stage's pass over images. Stages can share a pass if the steps of each are a prefix of
  /// the longest list. The list is empty for a stage that runs alone.
  std::vector<std::string> pass{};
  /// Stages of one pass that have the same name here pay their `seconds` only once between them.
  std::string shared_work{};
  /// This is the stack of a vote that the stage serves, from 0. A stage inherits it from its inputs.
  size_t stack = 0;

  /// Graph::add fills these in.
  Key key{};
  std::vector<size_t> inputs{};

  /// Returns the label without the number of its stack, so that it is the same for all stacks of a vote.
  std::string plain_label() const { return label.substr(0, label.find(" of stack")); }
};

/// A graph holds each stage once, and after its inputs.
class Graph {
 public:
  Key add(Node node);

  size_t size() const { return nodes_.size(); }
  const Node& operator[](size_t index) const { return nodes_[index]; }
  size_t index_of(const Key& key) const { return indices_.at(key); }

 private:
  std::vector<Node> nodes_;
  std::map<Key, size_t> indices_;
};

}  // namespace nomp::detail

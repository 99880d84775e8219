#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "nomp/base/settings.h"

namespace nomp::detail {

/// A stage's kind, a hyphen, and a hash of all that decides its result.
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

/// That of two pieces of work together.
constexpr DeviceUse combined(DeviceUse one, DeviceUse other) { return one == other ? one : DeviceUse::kPart; }

/// A piece of cached work, as plain data: it can be written to a file and run elsewhere with no spec.
struct Stage {
  std::string kind{};
  Settings settings{};
  std::vector<Key> inputs{};
  /// The version of each algorithm that it runs, by name.
  Settings versions{};
  /// Where to find its images. Not in the key, which has their fingerprint among the settings instead.
  Settings source{};
  /// The share of its estimated time that goes into drawing samples. Only a local run's progress needs it, so it is
  /// neither in the key nor written.
  double drawing_share = 0;
  /// Its task says so, for planning. This is neither in the key nor written either.
  DeviceUse device_use = DeviceUse::kNone;

  Key key() const;
  void write(ByteWriter& writer) const;
  static Stage read(ByteReader& reader);
};

struct Estimate {
  /// Of one core.
  double seconds = 0;
  /// Of one core, and paid only once by stages that share a pass.
  double pass_seconds = 0;
  double memory = 0;
  double disk = 0;
  /// The most threads that it can keep busy.
  size_t width = SIZE_MAX;
  /// The settings to lower if the memory is too much.
  std::string driven_by{};
};

struct Node {
  Stage stage{};
  /// For progress: "layer 1 dictionary".
  std::string label{};
  Estimate estimate{};
  /// What a pass over images goes through, step by step. Stages run in one pass if theirs all start the longest.
  /// Empty for a stage that runs alone.
  std::vector<std::string> pass{};
  /// Stages of one pass that agree in this do the work of their `seconds` once between them.
  std::string shared_work{};
  /// Which stack of a vote it serves, from 0. A stage takes it over from its inputs.
  size_t stack = 0;

  /// Filled in by the graph.
  Key key{};
  std::vector<size_t> inputs{};

  /// The label that it shares with the same stage of a vote's other stacks.
  std::string plain_label() const { return label.substr(0, label.find(" of stack")); }
};

/// Stages, each once, and each after its inputs.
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

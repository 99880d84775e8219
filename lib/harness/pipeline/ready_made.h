// Features that were made elsewhere, in place of a stack's. They come with their pictures' paths or pixels, and are
// found by those, since rows in another order than nomp's would otherwise score like chance without a word.
#pragma once

#include "harness/data/own/attachments.h"
#include "harness/engine/stage.h"
#include "harness/pipeline/protocol.h"
#include "nomp/model/training.h"

namespace nomp::detail {

struct ReadyMade {
  Attached features;
  /// Either tells which row is whose. If both are given, the images do.
  Attached paths;
  Attached images;

  void fields(Fields& visit);
  bool is_given() const {
    return !features.fingerprint.empty() || !paths.fingerprint.empty() || !images.fingerprint.empty();
  }

  /// Refuses arrays that lack an image that the protocol needs.
  void require_feasible(const DataFacts& data, const Protocol& protocol) const;

  /// Adds a stage for each fold and repeat.
  std::vector<Key> plan(Graph& graph, const DataOptions& options, const DataFacts& data, const Training& training,
                        const Protocol& protocol) const;
};

}  // namespace nomp::detail

// These are rough estimates of a layer's time and memory. They build on those of coding/cost.h.
#pragma once

#include "nomp/coding/cost.h"
#include "nomp/network/recipe.h"

namespace nomp::detail {

class LayerCosts {
 public:
  /// Without an encoder, the layer only feeds the next.
  LayerCosts(const Wiring& wiring, const LayerSizes& sizes, bool is_first, double density,
             const EncoderMethod* encoder);

  /// These give the seconds for one signal: to cut it out, to cut it out and hand its correlations to the next layer,
  /// and to learn from it.
  double cut_seconds() const;
  double pass_seconds() const;
  double learn_seconds(const Learner& learner) const;

  /// Returns the size of one stored sample.
  double signal_bytes() const;
  /// Returns the memory to run the layer on all threads, without its encoder.
  double bytes() const;
  /// Returns the memory to learn its dictionary from this many samples.
  double learning_bytes(const Learner& learner, size_t samples) const;

  /// These give the number of pooled features, and a guess at how many are not zero in the sum over `images` images.
  double pooled_features(const Regions& regions) const;
  double pooled_nonzeros(const Regions& regions, size_t images = 1) const;
  /// These give the size of a shard of this many images, and the memory to make one beyond the layers' bytes().
  double shard_bytes(const Regions& regions, size_t images, size_t views) const;
  double readout_bytes(const Regions& regions, size_t images, size_t views) const;

  LayerSizes sizes;
  CodingShape shape;
  CodingCost coding;

 private:
  bool is_first_;
  bool has_twins_;
};

}  // namespace nomp::detail

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "nomp/network/pooling.h"
#include "nomp/network/preprocessing.h"

namespace nomp::detail {

/// A place where features leave the stack for a classifier. Taps with the same encoder share its work.
struct Tap {
  /// Counted from 0.
  size_t layer;
  std::shared_ptr<const Encoder> encoder;
  Regions regions;
};

/// The paper's architecture (its Figure 3). Each layer cuts patches from the map below and correlates them with its
/// atoms. Encoders at the taps make the codes for the classifier; the next layer gets a soft threshold of the
/// correlations, whichever encoder that is. Only a few images' maps exist at a time.
class Stack {
 public:
  /// Images to give features() at once, so that the few positions of a high layer still fill its batches.
  static constexpr size_t kGroup = 5;

  /// The top layer may lack its dictionary, while that is still to be learned.
  Stack(Preprocessor preprocessor, std::vector<Wiring> layers, std::vector<Dictionary> dictionaries);

  const std::vector<Wiring>& layers() const { return layers_; }
  const Dictionary& dictionary(size_t layer) const { return dictionaries_.at(layer); }
  const Preprocessor& preprocessor() const { return preprocessor_; }
  std::vector<Dictionary> take_dictionaries() && { return std::move(dictionaries_); }

  /// One result for each tap. An image's features do not depend on the others in `images`.
  std::vector<Pooled> features(Maps images, std::span<const Tap> taps) const;

  /// How many layers run for these taps. Without any, those below the top do, to give it its input.
  size_t depth_for(std::span<const Tap> taps) const;
  std::vector<RegionPooler> poolers_for(const Maps& images, std::span<const Tap> taps) const;

  /// The top layer's input at `count` random positions of random images: samples number `first` and on of `seed`.
  Vectors sample_inputs(const ImageSet& images, uint64_t seed, size_t first, size_t count) const;

 private:
  /// The signals of a layer's positions [first, first + count), counted through all maps.
  void cut_signals(size_t layer, const Maps& input, Shape output, size_t first, size_t count, Matrix& signals) const;
  /// Without taps, it returns the top layer's input.
  Maps run(Maps maps, std::span<const Tap> taps, std::span<RegionPooler> poolers) const;

  Preprocessor preprocessor_;
  std::vector<Wiring> layers_;
  /// Encoders point at these. They stay put when the stack moves.
  std::vector<Dictionary> dictionaries_;
};

/// Images [first, first + count), flipped left to right if `mirrored`.
Maps read_images(const ImageSource& images, size_t first, size_t count, bool mirrored);

}  // namespace nomp::detail

#pragma once

#include "nomp/network/stack.h"

namespace nomp::detail {

/// A stack with its taps, on a device. Any thread may call.
class DevicePass {
 public:
  virtual ~DevicePass() = default;

  /// How many of so many images to give one call, and how many calls at a time keep the device busy.
  virtual size_t batch_size(size_t images) const = 0;
  virtual size_t batches_at_once() const = 0;

  /// Stack::features
  virtual std::vector<Pooled> features(const Maps& images) const = 0;

  /// For a pass without taps: the signals of the top layer, one for each position.
  virtual SparseMatrix top_signals(const Maps& images) const = 0;
};

}  // namespace nomp::detail

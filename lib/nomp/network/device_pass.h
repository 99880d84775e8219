#pragma once

#include "nomp/network/stack.h"

namespace nomp::detail {

/// Runs a stack with its taps on a device. Any thread may call it.
class DevicePass {
 public:
  virtual ~DevicePass() = default;

  /// These say how many of the `images` to give to one call, and how many calls at a time keep the device busy.
  virtual size_t batch_size(size_t images) const = 0;
  virtual size_t batches_at_once() const = 0;

  /// Returns the same bits as Stack::features.
  virtual std::vector<Pooled> features(const Maps& images) const = 0;

  /// Returns the top layer's signal at each position. The pass must have no taps.
  virtual SparseMatrix top_signals(const Maps& images) const = 0;
};

}  // namespace nomp::detail

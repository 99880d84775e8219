#pragma once

#include "nomp/base/device.h"
#include "nomp/coding/encoder.h"

namespace nomp::detail {

/// An encoder on a device, which takes all signals at once and cuts its own batches. A single Batch is too small for a
/// device, so `encode` runs on the CPU.
class DeviceEncoder : public Encoder {
 public:
  virtual const Device& device() const = 0;
  virtual SparseMatrix encode_all(MatrixView signals) const = 0;
  virtual SparseMatrix encode_all(const SparseMatrix& signals) const = 0;
};

/// Returns null for an encoder on the CPU.
inline const DeviceEncoder* as_device_encoder(const Encoder& encoder) {
  return dynamic_cast<const DeviceEncoder*>(&encoder);
}

}  // namespace nomp::detail

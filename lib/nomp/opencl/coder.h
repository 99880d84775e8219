#pragma once

#include "nomp/coding/device_encoder.h"
#include "nomp/opencl/atoms.h"

namespace nomp::detail::opencl {

/// Signals on a device, with what all encoders need of them.
struct Correlated {
  Correlated(Queue& queue, const ResidentAtoms& atoms, Rows its_signals)
      : signals(std::move(its_signals)), correlations(atoms.correlate(queue, signals)) {}

  Rows signals;
  Rows correlations;
};

/// A batch's codes. A threshold's are `dense`. A pursuit's are `entries`, laid out as the kernel `pursue` says, and the
/// CPU has made those of the signals that were `handed_back`.
struct Codes {
  Rows dense;
  Memory entries;
  size_t entries_per_row = 0;
  SparseMatrix handed_back;
};

/// A pursuit or a threshold on a device.
class Coder final : public DeviceEncoder {
 public:
  /// Null if the device has no room for the rule's tables. The dictionary outlives the coder.
  static std::unique_ptr<Coder> make(const Device& device, Card& card, std::shared_ptr<ResidentAtoms> atoms,
                                     const Dictionary& dictionary, const CodingRule& rule);

  const Device& device() const override { return *device_; }
  void encode(Batch& batch, CodeSink& sink) const override;
  SparseMatrix encode_all(MatrixView signals) const override;
  SparseMatrix encode_all(const SparseMatrix& signals) const override;

  /// A pursuit waits for the device once, to learn whether any signal was handed back.
  Codes code(Queue& queue, const Correlated& batch) const;
  /// The scratch memory that this takes for each signal.
  size_t code_bytes() const;

 private:
  Coder() = default;

  const Encoder& on_cpu() const { return atoms_->encoder_of(*fallback_, *dictionary_); }
  Codes pursue(Queue& queue, const Correlated& batch, const PursuitOptions& options) const;
  SparseMatrix code_on_cpu(Queue& queue, const Rows& signals, const Memory& returned) const;
  template <class Signals>
  SparseMatrix encode_in_batches(const Signals& signals) const;

  const Device* device_ = nullptr;
  Card* card_ = nullptr;
  std::shared_ptr<ResidentAtoms> atoms_;
  const Dictionary* dictionary_ = nullptr;
  CodingRule rule_;
  std::shared_ptr<Fallback> fallback_;
  PursuitTables tables_;
};

}  // namespace nomp::detail::opencl

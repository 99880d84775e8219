#include "nomp/opencl/opencl_device.h"

#include "nomp/coding/pursuit/pursuit.h"
#include "nomp/opencl/coder.h"
#include "nomp/opencl/products.h"
#include "nomp/opencl/stack_pass.h"

namespace nomp::detail::opencl {
namespace {

class OpenClDevice final : public Device {
 public:
  OpenClDevice(const FoundDevice& found, uint64_t most_bytes) : card_(found, most_bytes), cache_(card_) {}

  std::string description() const override { return card_.device().description; }
  Traffic traffic() const override { return card_.traffic(); }

  std::unique_ptr<Encoder> prepare_encoder(const Dictionary& dictionary, const CodingRule& rule) const override {
    // The kernel has the bits of the CPU's Gram matrix, and sparse atoms that are too many for one have other bits.
    if (const auto* pursuit = std::get_if<PursuitOptions>(&rule);
        pursuit != nullptr && dictionary.atoms().is_sparse() &&
        pursuit_gram_signals(static_cast<double>(dictionary.size()), static_cast<double>(pursuit->sparsity), true) > 0)
      return nullptr;
    auto atoms = cache_.find(dictionary);
    return atoms ? Coder::make(*this, card_, std::move(atoms), dictionary, rule) : nullptr;
  }

  std::unique_ptr<DevicePass> prepare_pass(const Stack& stack, Shape image, std::span<const Tap> taps) const override {
    return make_pass(card_, cache_, stack, image, taps);
  }

  std::unique_ptr<SlicedRows> sliced_rows(size_t rows, bool is_used_often) const override {
    return make_sliced_rows(card_, rows, is_used_often);
  }

  std::unique_ptr<HeldRows> hold(const DenseRows& rows) const override { return hold_rows(card_, rows); }

 private:
  mutable Card card_;
  mutable AtomCache cache_;
};

}  // namespace

const Device& make_device(const FoundDevice& found, uint64_t most_bytes) {
  static std::mutex mutex;
  static auto* const kDevices = new std::list<OpenClDevice>;
  const std::lock_guard lock(mutex);
  return kDevices->emplace_back(found, most_bytes);
}

}  // namespace nomp::detail::opencl

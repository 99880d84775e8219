// The seam between the methods and a GPU. A method is written once, and hands whole operations to the current device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace nomp::detail {

class DevicePass;
class Dictionary;
class Encoder;
class HeldRows;
class SlicedRows;
class Stack;
struct CodingRule;
struct DenseRows;
struct Shape;
struct Tap;

/// What a device has been asked to do so far.
struct Traffic {
  uint64_t launches = 0;
  /// How often a thread of the host has waited for it.
  uint64_t waits = 0;
  uint64_t bytes_in = 0;
  uint64_t bytes_out = 0;
  /// The signals that a pursuit began on the device, and those of them that it handed back to the CPU.
  uint64_t pursued = 0;
  uint64_t handed_back = 0;
};

/// Hardware besides the CPU. Each of its operations gives the very bits of the CPU's, so no cache key names a device.
/// An operation returns null if the device has no room for it, and the caller then uses the CPU. Any thread may call.
class Device {
 public:
  virtual ~Device() = default;

  /// For records and messages.
  virtual std::string description() const = 0;
  virtual Traffic traffic() const = 0;

  /// A DeviceEncoder. The dictionary outlives it.
  virtual std::unique_ptr<Encoder> prepare_encoder(const Dictionary& dictionary, const CodingRule& rule) const = 0;
  /// For images of this shape. The taps' encoders are this device's, and they and the stack outlive the pass.
  virtual std::unique_ptr<DevicePass> prepare_pass(const Stack& stack, Shape image,
                                                   std::span<const Tap> taps) const = 0;
  /// A matrix of so many rows and no columns yet. It is never null. Only one that `is_used_often` stays resident.
  virtual std::unique_ptr<SlicedRows> sliced_rows(size_t rows, bool is_used_often) const = 0;
  virtual std::unique_ptr<HeldRows> hold(const DenseRows& rows) const = 0;
};

/// The name that was given, or else NOMP_DEVICE, or else "cpu". Refuses any but "cpu", "gpu" and "opencl:N", and loads
/// no driver.
std::string choose_device(std::string_view given);

/// The device that choose_device names, or null for the CPU. It lasts as long as the process. Refuses one that is not
/// there, or that does not give the CPU's bits.
const Device* open_device(std::string_view given);

/// Runs `work` with this as the current device, on every thread of its loops. Null means the CPU alone.
void with_device(const Device* device, const std::function<void()>& work);
const Device* current_device();

/// The same for work that has a result.
template <class Work>
auto computed_on(const Device* device, const Work& work) {
  std::optional<decltype(work())> result;
  with_device(device, [&] { result.emplace(work()); });
  return std::move(*result);
}

/// Calls body(first, size) for consecutive blocks that cover [0, count), at most `at_once` of them at a time. The other
/// threads then stay free for the CPU's work, instead of waiting for a device.
void parallel_blocks(size_t count, size_t block, size_t at_once, const std::function<void(size_t, size_t)>& body);

}  // namespace nomp::detail

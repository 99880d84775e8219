// The encoders that a device can run, as plain data.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

namespace nomp::detail {

class Dictionary;
class Encoder;

enum class PursuitRule : uint8_t {
  kSigned,      ///< OMP
  kTruncating,  ///< NOMP as the paper ran it
  kExact,       ///< NOMP as the paper defines it
};

struct PursuitOptions {
  PursuitRule rule;
  size_t sparsity;
  /// Whether the CPU has a Gram matrix. Unset: once it pays.
  std::optional<bool> gram{};
  /// It stops when ‖x − Dz‖ is at most this.
  double residual = 0;

  bool operator==(const PursuitOptions&) const = default;
};

enum class ThresholdRule : uint8_t { kSoft, kNonnegative, kRelative, kHard };

struct ThresholdOptions {
  ThresholdRule rule;
  double alpha;

  bool operator==(const ThresholdOptions&) const = default;
};

/// A device keeps a signal's least-squares fit in local memory, which has room for so many atoms.
inline constexpr size_t kMostDeviceRounds = 64;

struct CodingRule : std::variant<PursuitOptions, ThresholdOptions> {
  using variant::variant;

  /// A pursuit that stops at a residual has one, and hands the signals that need more atoms back to the CPU.
  bool has_kernel() const {
    const auto* pursuit = std::get_if<PursuitOptions>(this);
    return pursuit == nullptr || pursuit->sparsity <= kMostDeviceRounds || pursuit->residual > 0;
  }
};

/// The dictionary outlives the encoder, in all of these.
std::unique_ptr<Encoder> make_pursuit(const Dictionary& dictionary, const PursuitOptions& options);
std::unique_ptr<Encoder> make_threshold(const ThresholdOptions& options);
std::unique_ptr<Encoder> make_cpu_encoder(const Dictionary& dictionary, const CodingRule& rule);

/// On the current device if that can run it, and otherwise on the CPU. The encoder keeps to that device.
std::unique_ptr<Encoder> prepare_rule(const Dictionary& dictionary, const CodingRule& rule);

}  // namespace nomp::detail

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
  /// This forces the CPU to use a Gram matrix, or not to. If it is unset, one is built once it pays.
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

  /// Returns whether a device can run it. With a `residual` it can, and hands signals that need more atoms to the CPU.
  bool has_kernel() const {
    const auto* pursuit = std::get_if<PursuitOptions>(this);
    return pursuit == nullptr || pursuit->sparsity <= kMostDeviceRounds || pursuit->residual > 0;
  }
};

/// These make encoders for the CPU. The dictionary must outlive the encoder.
std::unique_ptr<Encoder> make_pursuit(const Dictionary& dictionary, const PursuitOptions& options);
std::unique_ptr<Encoder> make_threshold(const ThresholdOptions& options);
std::unique_ptr<Encoder> make_cpu_encoder(const Dictionary& dictionary, const CodingRule& rule);

/// Makes an encoder on the current device if that can run the rule, and otherwise on the CPU. It stays on that device.
std::unique_ptr<Encoder> prepare_rule(const Dictionary& dictionary, const CodingRule& rule);

}  // namespace nomp::detail

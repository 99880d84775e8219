#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace nomp::detail {

using Digest = std::array<uint8_t, 32>;

/// Use this for identities, such as cache keys and fingerprints of data.
Digest sha256(std::string_view bytes);
std::string to_hex(const Digest& digest);
inline std::string sha256_hex(std::string_view bytes) { return to_hex(sha256(bytes)); }

/// Use this only to compare a file with a sum that its makers published.
std::string md5_hex(std::string_view bytes);

/// Use this to notice damage. It is XXH3, which is fast enough to check gigabytes of features at every read.
uint64_t checksum(std::string_view bytes, uint64_t seed = 0);

}  // namespace nomp::detail

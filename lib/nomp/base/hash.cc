#include "nomp/base/hash.h"

#include <openssl/evp.h>
#include <xxhash.h>

#include "nomp/base/check.h"

namespace nomp::detail {

Digest sha256(std::string_view bytes) {
  Digest digest{};
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    fail("OpenSSL could not compute a SHA-256");
  }
  return digest;
}

std::string to_hex(const Digest& digest) {
  std::string hex;
  for (const uint8_t byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

uint64_t checksum(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace nomp::detail

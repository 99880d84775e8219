#include "nomp/base/check.h"
#include "nomp/base/hash.h"
#include "nomp/model/model_file.h"

namespace nomp::detail {
namespace {

constexpr size_t kHeaderSize = kModelMark.size() + sizeof(uint32_t) + sizeof(uint64_t);
constexpr size_t kEnvelopeSize = kHeaderSize + sizeof(Digest);

bool has_right_checksum(std::string_view bytes) {
  const size_t covered = bytes.size() - sizeof(Digest);
  return bytes_of(sha256(bytes.substr(0, covered))) == bytes.substr(covered);
}

}  // namespace

std::string seal_model(std::string_view contents) {
  std::string bytes;
  bytes.reserve(kEnvelopeSize + contents.size());
  bytes.append(kModelMark)
      .append(ByteWriter().put(kModelFormat).put(uint64_t{contents.size()}).take())
      .append(contents);
  return bytes += bytes_of(sha256(bytes));
}

ModelContents unseal_model(std::string_view bytes, std::string_view name) {
  if (bytes.empty()) refuse("{} is empty, not a model", name);
  if (!kModelMark.starts_with(bytes.substr(0, kModelMark.size()))) {
    if (bytes.starts_with(kModelMark.substr(0, kModelMark.find('\r'))))
      refuse("{} is damaged at its start, as if it had been copied as text: copy it as a binary file", name);
    refuse("{} is not a model: give a file that nomp train wrote", name);
  }
  if (bytes.size() < kEnvelopeSize) refuse("{} is cut off: it has only {} bytes", name, bytes.size());

  ByteReader header(bytes.substr(kModelMark.size()));
  const auto format = header.get<uint32_t>();
  const auto size = header.get<uint64_t>();
  const size_t present = bytes.size() - kEnvelopeSize;
  if (format > kModelFormat) {
    refuse("{} has format {}, but this nomp reads only up to {}: use a newer one{}", name, format, kModelFormat,
           has_right_checksum(bytes) ? "" : ", unless the file is damaged");
  }
  if (size > present) refuse("{} is cut off: its contents have {} of their {} bytes", name, present, size);
  if (size < present) refuse("{} is damaged: it is longer than it should be, by {} bytes", name, present - size);
  if (format == 0 || !has_right_checksum(bytes)) refuse("{} is damaged: its checksum does not match", name);
  return {format, bytes.substr(kHeaderSize, size)};
}

}  // namespace nomp::detail

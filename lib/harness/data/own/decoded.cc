#include "harness/data/own/decoded.h"

#include <algorithm>
#include <cstring>

#include "harness/data/pictures/picture_file.h"
#include "nomp/base/bytes.h"
#include "nomp/base/lists.h"
#include "nomp/base/parallel.h"
#include "nomp/error.h"
#include "nomp/images/near_copies.h"

namespace nomp::detail {
namespace {

/// Raise it with any change to how pictures are decoded or framed, or to what is kept of them.
constexpr uint64_t kVersion = 1;
constexpr size_t kFewestCached = 256;

/// Of all that decides the pixels. Empty if a file cannot be read, which decoding will report.
std::string hash_of(const PictureList& list, const Decoded& decoded) {
  std::vector<Digest> digests(list.size());
  try {
    parallel_for(list.size(), [&](size_t i) { digests[i] = sha256(MappedFile(list.files[i]).bytes()); });
  } catch (const InputError&) {
    return "";
  }
  ByteWriter writer;
  writer.put(kVersion).put_text(decoder_version()).put(decoded.shape.height).put(decoded.shape.width);
  writer.put(decoded.shape.channels).put(static_cast<uint8_t>(decoded.enlarging));
  writer.put(static_cast<uint8_t>(decoded.framing)).put(decoded.thumbnails.size()).put(digests);
  return sha256_hex(writer.take()).substr(0, 32);
}

}  // namespace

void Decoded::put(size_t index, StoredPicture picture, Scale scale) {
  const Raster raster(std::move(picture), scale, has_8_bits);
  identities[index] = raster.identity();
  if (!thumbnails.empty()) thumbnails[index] = raster.framed(kThumbnail, Framing::kStretch);
  const std::vector<float> pixels = raster.framed(shape, framing, enlarging);
  for (size_t i = 0; i < pixels.size(); ++i) {
    uint8_t* out = image(index) + (i % shape.channels * plane_size()) + (i / shape.channels * value_size());
    if (has_8_bits) {
      *out = static_cast<uint8_t>(pixels[i]);
    } else {
      std::memcpy(out, &pixels[i], sizeof(float));
    }
  }
}

PictureLevels Decoded::survey(const PictureList& list, const PictureCache& cache, std::vector<std::string>& broken,
                              Progress& progress) {
  const std::string hash = cache.find && list.files.size() >= kFewestCached ? hash_of(list, *this) : "";
  if (const auto bytes = hash.empty() ? std::nullopt : cache.find(hash)) {
    ByteReader reader(*bytes);
    planes = reader.get_vector<uint8_t>();
    identities = reader.get_vector<uint64_t>();
    for (std::vector<float>& thumbnail : thumbnails) thumbnail = reader.get_vector<float>();
    const auto levels = reader.get_vector<Levels>();
    return {{levels.begin(), levels.end()}, [&list](size_t picture) { return list.name(picture); }};
  }
  const size_t broken_before = broken.size();
  const auto take = [&](size_t i, StoredPicture picture) { put(i, std::move(picture), Scale()); };
  PictureLevels found = list.survey(take, broken, progress);
  if (hash.empty() || !cache.keep || broken.size() > broken_before) return found;

  ByteWriter writer;
  writer.put(planes).put(identities);
  for (const std::vector<float>& thumbnail : thumbnails) writer.put(thumbnail);
  cache.keep(hash, writer.put(transformed(found.levels, [](const auto& one) { return one.value(); })).take());
  return found;
}

}  // namespace nomp::detail

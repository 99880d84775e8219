#include "harness/data/pictures/stored_picture.h"

#include <algorithm>
#include <cmath>

#include "nomp/base/check.h"

namespace nomp::detail {

std::vector<uint8_t> spread_over_bytes(std::vector<uint8_t> numbers, uint32_t white) {
  if (white == UINT8_MAX) return numbers;
  for (uint8_t& number : numbers) number = static_cast<uint8_t>(std::nearbyint(1.0 * number / white * UINT8_MAX));
  return numbers;
}

void require_few_pixels(std::string_view name, Shape claimed) {
  const size_t most = kMostPixels * 4 / std::max<size_t>(claimed.channels, 4);
  if (claimed.width == 0 || claimed.height <= most / claimed.width) return;
  refuse("{} claims {} × {} pixels, but such a picture may have at most {:.3g} million", name, claimed.width,
         claimed.height, static_cast<double>(most) / 1e6);
}

}  // namespace nomp::detail

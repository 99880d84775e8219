#include "nomp/coding/coding_rule.h"

#include "nomp/base/device.h"
#include "nomp/coding/encoder.h"

namespace nomp::detail {

std::unique_ptr<Encoder> make_cpu_encoder(const Dictionary& dictionary, const CodingRule& rule) {
  const auto* pursuit = std::get_if<PursuitOptions>(&rule);
  return pursuit != nullptr ? make_pursuit(dictionary, *pursuit) : make_threshold(std::get<ThresholdOptions>(rule));
}

std::unique_ptr<Encoder> prepare_rule(const Dictionary& dictionary, const CodingRule& rule) {
  if (const Device* device = current_device(); device != nullptr && rule.has_kernel()) {
    if (auto encoder = device->prepare_encoder(dictionary, rule)) return encoder;
  }
  return make_cpu_encoder(dictionary, rule);
}

}  // namespace nomp::detail

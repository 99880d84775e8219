#include "nomp/images/input_format.h"

#include "nomp/base/fields.h"
#include "nomp/images/resize.h"

namespace nomp::detail {

void InputFormat::fields(Fields& visit) {
  visit("height", framed.height, between(1, kMostImageSide));
  visit("width", framed.width, between(1, kMostImageSide));
  visit("channels", framed.channels, between(1, kMostImageSide));
  visit.word("fit", framing, kFramings);
  visit("size", side, between(0, kMostImageSide));
  enlarging_field(visit, enlarging);
  visit("averages_mirror", averages_mirror);
  bool has_range = range.has_value();
  visit("has_range", has_range);
  if (!has_range) return;
  if (!range) range.emplace();
  visit("black", range->scale.black);
  visit("white", range->scale.white);
  visit("typical_peak", range->typical_peak);
  visit("has_8_bits", range->has_8_bits);
}

}  // namespace nomp::detail

#include "harness/data/pictures/raster.h"

#include <algorithm>
#include <cmath>

#include "nomp/base/bytes.h"
#include "nomp/base/check.h"
#include "nomp/images/resize.h"

namespace nomp::detail {
namespace {

/// Behind transparent pixels and around padded pictures. Black and white drawings both show on it.
constexpr uint8_t kBackground = 128;

template <class Pixel>
double rounded_to(double value) {
  return std::is_integral_v<Pixel> ? std::round(value) : value;
}

template <class Pixel, class Stored>
std::vector<Pixel> to_bands(const std::vector<Stored>& values, const StoredPicture& picture, Scale scale) {
  const auto level = [](double value, Scale of) {
    return rounded_to<Pixel>(std::clamp((value - of.black) * 255 / (of.white - of.black), 0.0, 255.0));
  };
  const size_t colours = picture.colours();
  const Scale of_opacity = picture.storage == Storage::kBytes ? Scale() : scale;
  const size_t bands = bands_of(picture);
  std::vector<Pixel> all(picture.shape.positions() * bands);
  for (size_t position = 0; position < picture.shape.positions(); ++position) {
    const Stored* pixel = &values[position * picture.shape.channels];
    const double opacity = picture.shape.channels > colours ? level(pixel[colours], of_opacity) / 255 : 1;
    Pixel* out = &all[position * bands];
    for (size_t channel = 0; channel < colours; ++channel)
      out[channel] =
          static_cast<Pixel>(rounded_to<Pixel>(std::lerp(kBackground, level(pixel[channel], scale), opacity)));
    if (colours == 1) out[1] = out[2] = out[0];
  }
  return all;
}

/// The largest shape within `frame` that has the proportions of `model`.
Shape largest_within(Shape frame, Shape model) {
  const auto scaled = [](size_t side, size_t over, size_t under) {
    return std::max<size_t>(1, ((side * over) + (under / 2)) / under);
  };
  if (model.width * frame.height > frame.width * model.height) {
    return {scaled(frame.width, model.height, model.width), frame.width, model.channels};
  }
  return {frame.height, scaled(frame.height, model.width, model.height), model.channels};
}

template <class Pixel>
std::vector<Pixel> centre_of(const std::vector<Pixel>& values, Shape whole, Shape part) {
  const size_t top = (whole.height - part.height) / 2;
  const size_t left = (whole.width - part.width) / 2;
  const size_t bands = whole.channels;
  std::vector<Pixel> centre(part.size());
  for (size_t row = 0; row < part.height; ++row)
    std::copy_n(&values[(((top + row) * whole.width) + left) * bands], part.width * bands,
                &centre[row * part.width * bands]);
  return centre;
}

template <class Pixel>
std::vector<float> frame(const std::vector<Pixel>& values, Shape whole, Shape shape, Framing framing,
                         Enlarging enlarging) {
  const size_t bands = whole.channels;
  const Shape filled{shape.height, shape.width, bands};
  const Shape from = framing == Framing::kCrop ? largest_within(whole, filled) : whole;
  const Shape to = framing == Framing::kPad ? largest_within(filled, whole) : filled;
  std::vector<float> resized(to.size());
  if (from == whole) {
    resize(values, from, resized, to, enlarging);
  } else {
    resize(centre_of(values, whole, from), from, resized, to, enlarging);
  }

  std::vector<float> framed(shape.size(), kBackground);
  const size_t top = (shape.height - to.height) / 2;
  const size_t left = (shape.width - to.width) / 2;
  for (size_t position = 0; position < to.positions(); ++position) {
    const auto value = [&](size_t channel) { return rounded_to<Pixel>(resized[(position * bands) + channel]); };
    // Colours have JPEG's weights, which sum to 1000, so a grey pixel keeps its value. Other bands weigh the same.
    double grey =
        bands == kRgb ? rounded_to<Pixel>(((299 * value(0)) + (587 * value(1)) + (114 * value(2))) / 1000) : 0;
    for (size_t band = 0; bands != kRgb && band < bands; ++band) grey += value(band) / static_cast<double>(bands);
    const size_t target = ((top + (position / to.width)) * shape.width) + left + (position % to.width);
    for (size_t channel = 0; channel < shape.channels; ++channel)
      framed[(target * shape.channels) + channel] = static_cast<float>(shape.channels == 1 ? grey : value(channel));
  }
  return framed;
}

}  // namespace

size_t bands_of(const StoredPicture& picture) { return picture.colours() == 1 ? kRgb : picture.colours(); }

Raster::Raster(StoredPicture picture, Scale scale, bool has_8_bits)
    : shape_{picture.shape.height, picture.shape.width, bands_of(picture)} {
  if (has_8_bits && picture.storage == Storage::kBytes && scale == Scale() &&
      picture.shape.channels == shape_.channels && picture.colours() == shape_.channels) {
    values_ = std::move(picture.values);
    return;
  }
  values_ = std::visit(
      [&](const auto& values) {
        return has_8_bits ? PixelValues(to_bands<uint8_t>(values, picture, scale))
                          : PixelValues(to_bands<float>(values, picture, scale));
      },
      picture.values);
}

uint64_t Raster::identity() const {
  return std::visit([&](const auto& values) { return checksum(bytes_of(values), shape_.width); }, values_);
}

std::vector<float> Raster::framed(Shape shape, Framing framing, Enlarging enlarging) const {
  invariant(shape.size() > 0 && (shape.channels == 1 || shape.channels == shape_.channels));
  return std::visit([&](const auto& values) { return frame(values, shape_, shape, framing, enlarging); }, values_);
}

}  // namespace nomp::detail

#pragma once

#include <memory>

#include "nomp/coding/encoder.h"

namespace nomp::detail {

std::unique_ptr<Encoder> make_threshold(const Dictionary& dictionary, const EncodeOptions& options);
std::unique_ptr<Encoder> make_nonnegative_threshold(const Dictionary& dictionary, const EncodeOptions& options);
std::unique_ptr<Encoder> make_relative_threshold(const Dictionary& dictionary, const EncodeOptions& options);
std::unique_ptr<Encoder> make_hard_threshold(const Dictionary& dictionary, const EncodeOptions& options);

}  // namespace nomp::detail

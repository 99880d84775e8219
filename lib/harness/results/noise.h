#pragma once

#include <optional>

#include "harness/results/record.h"

namespace nomp::detail {

/// The difference between the two values that chance alone exceeds one time in twenty:
///
///     t(ν) √(a² + b²)
///
/// for their standard errors a and b, with Student's t at Welch and Satterthwaite's ν. An accuracy's error includes
/// the draw of the test images. None if a record has no error to go by.
std::optional<double> noise_between(const Record& a, const Record& b);

/// Returns a − b for each replicate, fold or draw, or nothing unless both records have the same ones.
std::vector<double> paired_differences(const Record& a, const Record& b);
/// Returns the bound of noise_between() from the paired differences, or that bound itself if there are none.
std::optional<double> paired_noise(const Record& a, const Record& b);

/// Returns the record's own standard error, or else that of an accuracy on its number of images.
std::optional<double> error_bar(const Record& record);

}  // namespace nomp::detail

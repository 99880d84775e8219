#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <string_view>

#include "nomp/error.h"

namespace nomp::detail {

/// The message of the InputError that `work` throws; any other exception fails the test.
template <class Thrown = InputError, class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const Thrown& error) {
    return error.what();
  }
  return "(nothing was refused)";
}

}  // namespace nomp::detail

/// Prints the whole text when the part is not in it.
#define CHECK_MENTIONS(text, part)                     \
  do {                                                 \
    const auto& whole_text = text;                     \
    INFO(whole_text);                                  \
    CHECK(whole_text.find(part) != std::string::npos); \
  } while (false)

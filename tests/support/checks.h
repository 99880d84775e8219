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

inline void check_mentions(std::string_view text, std::string_view part, const char* file, int line) {
  INFO(std::string_view(file), ":", line, ": looking for \"", part, "\" in:\n", text);
  CHECK(text.find(part) != std::string_view::npos);
}

}  // namespace nomp::detail

/// Prints the whole text when the part is not in it. A call, so that a temporary behind a view lives long enough.
#define CHECK_MENTIONS(text, part) ::nomp::detail::check_mentions(text, part, __FILE__, __LINE__)

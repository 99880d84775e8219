#include "nomp/error.h"

#include "nomp/base/text.h"

namespace nomp {
namespace {

constexpr size_t kLongestValue = 200;
constexpr size_t kLongestLine = 1000;

/// Without its middle, if it is longer than `most` bytes. No UTF-8 character is cut.
std::string shortened(std::string text, size_t most) {
  if (text.size() <= most) return text;
  const auto character_at = [&](size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) --at;
    return at;
  };
  return text.substr(0, character_at(most / 2)) + " … " + text.substr(character_at(text.size() - (most / 3)));
}

std::string with_short_lines(const std::string& message) {
  std::vector<std::string> lines = detail::split(message, '\n');
  for (std::string& line : lines) line = shortened(std::move(line), kLongestLine);
  return detail::join(lines, "\n");
}

}  // namespace

InputError::InputError(const std::string& message) : Error(with_short_lines(message)) {}

OptionError::OptionError(std::string key, std::string value, std::string constraint, std::string detail)
    : InputError(key + " is " + shortened(value, kLongestValue) + ", but " + constraint + detail),
      key_(std::move(key)),
      value_(std::move(value)),
      constraint_(std::move(constraint)),
      detail_(std::move(detail)) {}

}  // namespace nomp

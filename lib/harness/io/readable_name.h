#pragma once

#include <string>
#include <string_view>

namespace nomp::detail {

/// A file's or a label's name as one line of UTF-8 in Unicode's composed form, so that the names that macOS and Linux
/// give to one folder are equal. A control character, or a byte that is not UTF-8, becomes \xNN.
std::string readable_name(std::string_view bytes);

/// Returns an empty string for a number that is not a Unicode character.
std::string to_utf8(char32_t letter);

/// Converts to UTF-8 from the encoding that a byte-order mark announces, or else checks that the text is UTF-8.
std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace nomp::detail

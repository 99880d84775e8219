// CSV and its kin, for which Debian and conda-forge share no library.
#pragma once

#include <string>
#include <vector>

namespace nomp::detail {

struct TextRow {
  /// Where it starts, counted from 1.
  size_t line = 0;
  /// Without the space around each, and without empty ones at the end.
  std::vector<std::string> cells{};
};

struct TextTable {
  /// Without empty ones.
  std::vector<TextRow> rows{};
  /// The line of a quote that is never closed, or 0. From there on, the rows are read as if they had no quotes.
  size_t unclosed_line = 0;
};

/// RFC 4180, in which a quote inside an unquoted field is text. A `separator` of ' ' is any run of spaces and tabs.
TextTable parse_text_table(std::string_view text, char separator);

}  // namespace nomp::detail

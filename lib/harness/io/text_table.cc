#include "harness/io/text_table.h"

#include <array>
#include <utility>

#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// Spaces that come with text from a web page or a word processor, and that no spreadsheet shows.
constexpr std::array<std::string_view, 6> kUnseen{"\u00a0", "\u2007", "\u200b", "\u202f", "\u3000", "\ufeff"};

std::string_view without_spaces(std::string_view cell) {
  for (size_t before = 0; before != cell.size();) {
    before = cell.size();
    cell = trim(cell);
    for (const std::string_view space : kUnseen) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

}  // namespace

TextTable parse_text_table(std::string_view text, char separator) {
  TextTable table;
  size_t line = 1;
  TextRow row{line};
  std::string field;
  bool is_quoted = false;
  size_t row_start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : '\n';
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    const bool ends_line = letter == '\n' || letter == '\r';
    if (ends_line && !(letter == '\r' && next == '\n')) ++line;
    if (is_quoted) {
      is_quoted = letter != '"' || next == '"';
      if (is_quoted) field += letter;
      if (letter == '"' && next == '"') ++at;
    } else if (letter == '"' && without_spaces(field).empty()) {
      is_quoted = true;
    } else if (ends_line || letter == separator || (separator == ' ' && letter == '\t')) {
      if (separator != ' ' || !field.empty()) row.cells.emplace_back(without_spaces(std::exchange(field, "")));
      if (!ends_line) continue;
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) table.rows.push_back(std::move(row));
      row = {line};
      row_start = at + 1;
    } else {
      field += letter;
    }
  }
  if (!is_quoted) return table;
  table.unclosed_line = row.line;
  std::string rest(text.substr(row_start));
  std::erase(rest, '"');
  for (TextRow& later : parse_text_table(rest, separator).rows)
    table.rows.push_back({row.line - 1 + later.line, std::move(later.cells)});
  return table;
}

}  // namespace nomp::detail

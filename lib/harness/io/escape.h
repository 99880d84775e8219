// Users' text, made to stay text in each format. Every function gives one line.
#pragma once

#include <string>
#include <string_view>

namespace nomp::detail {

bool is_utf8(std::string_view text);
/// Returns valid UTF-8 with a space for each tab or line break, and no other control character.
std::string printable(std::string_view text);
/// Returns how many columns printable(text) takes in a terminal.
size_t display_width(std::string_view text);

std::string markdown_text(std::string_view text);
std::string markdown_code(std::string_view text);
std::string latex_text(std::string_view text);
/// Returns a CSV field that no spreadsheet takes for a formula.
std::string csv_field(std::string_view text);
/// Does the same for a path. It guards with `./` in place of `'`, so that the path still leads to its file.
std::string csv_path(std::string path);
/// Escapes text for use between double quotes, in a script that sets `noenhanced`.
std::string gnuplot_text(std::string_view text);
std::string url_path(std::string_view path);

}  // namespace nomp::detail

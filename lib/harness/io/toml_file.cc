#include "harness/io/toml_file.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "harness/io/escape.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// toml++ recurses on each part of a dotted key, and overflows the stack somewhere past 10,000.
constexpr ptrdiff_t kMostKeyParts = 1000;

/// Returns an upper bound. It skips the dots after the last `=`, where a record may list thousands of numbers.
ptrdiff_t dots_in_keys(std::string_view line) {
  const size_t equals = line.rfind('=');
  const bool is_header = line.find('[') < line.find('=') && line.find('[') < line.find('.');
  return std::ranges::count(is_header ? line : line.substr(0, equals), '.');
}

/// Word processors and mail programs put these in, and they look so like straight quotes that the line seems right.
bool has_curly_quotes(std::string_view line) {
  return std::ranges::any_of(std::array{"“", "”", "„", "‘", "’"},
                             [&](const char* quote) { return line.find(quote) != std::string_view::npos; });
}

}  // namespace

toml::table parse_toml_file(const fs::path& path, size_t most_bytes) {
  const MappedFile file(path);
  const std::string_view text = file.bytes();
  if (text.size() > most_bytes) {
    refuse("{} is {}, but may be at most {}", path.string(), format_size(text.size()), format_size(most_bytes));
  }
  return parse_toml(text, path);
}

toml::table parse_toml(std::string_view text, const fs::path& path) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.find('\0') != std::string_view::npos) {
    refuse("{} is UTF-16 or not text at all, but TOML must be UTF-8: save it as that", path.string());
  }
  size_t number = 0;
  const std::vector<std::string> lines = split(text, '\n');
  for (const std::string& line : lines) {
    ++number;
    if (!is_utf8(line))
      refuse("{}:{}: this line is not UTF-8, which TOML must be: save the file as that", path.string(), number);
    if (dots_in_keys(line) >= kMostKeyParts)
      refuse("{}:{}: a key may have at most {} parts", path.string(), number, kMostKeyParts);
  }
  try {
    return toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    const bool is_curly = line - 1 < lines.size() && has_curly_quotes(lines[line - 1]);
    refuse("{}:{}: {}{}", path.string(), line, error.description(),
           is_curly ? ". This line has curly quotes, but TOML needs straight ones around text: \" or '" : "");
  }
}

std::string place_of(const toml::node& node) {
  return fmt::format("{}:{}", node.source().path ? *node.source().path : "", node.source().begin.line);
}

std::optional<Value> to_value(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_array()) return std::nullopt;
  std::vector<double> numbers;
  for (const toml::node& element : *node.as_array()) {
    if (!element.is_number()) return std::nullopt;
    numbers.push_back(element.is_integer() ? static_cast<double>(element.as_integer()->get())
                                           : element.as_floating_point()->get());
  }
  return numbers;
}

std::string written_form(const toml::node& node) {
  if (const auto value = to_value(node)) return to_literal(*value);
  std::ostringstream type;
  type << "a TOML " << node.type();
  return type.str();
}

void for_each_leaf(const toml::table& table, const std::function<void(const std::string&, const toml::node&)>& visit,
                   const std::string& prefix) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (node.is_table() && !node.as_table()->empty()) {
      for_each_leaf(*node.as_table(), visit, key + ".");
    } else {
      visit(key, node);
    }
  }
}

}  // namespace nomp::detail

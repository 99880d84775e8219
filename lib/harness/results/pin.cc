#include "harness/results/pin.h"

#include <algorithm>
#include <map>

#include "harness/io/toml_file.h"
#include "harness/kinds/confusion.h"
#include "nomp/base/check.h"
#include "nomp/base/lists.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// toml++ counts lines and code points from 1.
size_t offset_of(std::string_view text, toml::source_position position) {
  size_t at = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  for (size_t line = 1; line < position.line; ++line) at = text.find('\n', at) + 1;
  for (size_t column = 1; column < position.column; ++column) {
    for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;) ++at;
  }
  return std::min(at, text.size());
}

std::string newline_of(std::string_view text) { return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n"; }

std::string label_of(const toml::table& table) { return table["label"].value_or(std::string()); }

/// Returns the file's rows, or else its [[pin]] tables. A spec without rows holds its pins at the top.
std::vector<const toml::table*> holders_of_pins(const toml::table& file, const Spec& spec) {
  if (spec.rows.front().label.empty()) return {&file};
  const toml::array* tables = file[file.contains("row") ? "row" : "pin"].as_array();
  if (tables == nullptr || !tables->is_array_of_tables()) return {};
  return transformed(*tables, [](const toml::node& table) { return table.as_table(); });
}

/// Adds a [[pin]] for each inherited row that has a new list and no place for it yet. Returns the parsed text.
toml::table add_pin_tables(std::string& text, const Spec& spec, const std::map<std::string, std::string>& lists) {
  toml::table file = parse_toml(text, spec.path);
  if (file.contains("row")) return file;
  const std::vector<const toml::table*> holders = holders_of_pins(file, spec);
  const bool is_inline = file.contains("pin") && (holders.empty() || holders.front()->is_inline());
  const std::string newline = newline_of(text);
  std::string added;
  for (const SpecRow& row : spec.rows) {
    if (!lists.contains(row.label)) continue;
    if (std::ranges::any_of(holders, [&](const toml::table* table) { return label_of(*table) == row.label; })) continue;
    added += is_inline ? fmt::format("{{ label = {} }}, ", to_literal(row.label))
                       : fmt::format("{0}[[pin]]{0}label = {1}{0}", newline, to_literal(row.label));
  }
  if (added.empty()) return file;
  text.insert(is_inline ? offset_of(text, file.get("pin")->source().begin) + 1 : text.size(), added);
  return parse_toml(text, spec.path);
}

void write_list(std::string& text, const toml::table& row, const std::string& key, const std::string& list) {
  const std::string newline = newline_of(text);
  const std::string line = key + " = " + list;
  if (const toml::node* old = row.get(key)) {
    const size_t begin = offset_of(text, old->source().begin);
    text.replace(begin, offset_of(text, old->source().end) - begin, list);
  } else if (const toml::node* label = row.get("label"); label == nullptr) {
    // An editor takes `#:schema` only from above the first key.
    size_t top = offset_of(text, {1, 1});
    if (text.compare(top, 2, "#:") == 0) top = offset_of(text, {2, 1});
    text.insert(top, line + newline);
  } else if (const size_t end = offset_of(text, label->source().end); row.is_inline()) {
    text.insert(end, ", " + line);
  } else {
    text.insert(std::min(text.find_first_of("\r\n", end), text.size()), newline + line);
  }
}

/// A key with a number for each column.
struct Pin {
  std::string key;
  std::optional<double> Cell::* old_value;
  /// Empty if it does not apply.
  std::string (*new_value)(const Cell&, const Record&);
};

std::string value_of(const Cell& cell, const Record& record) {
  return cell.takes_pin ? fmt::format("{:.{}f}", record.value, cell.quantity.decimals + 2) : "";
}

std::string classes_of(const Cell& cell, const Record& record) {
  if (!cell.settings.has("data.path") || !cell.quantity.is_accuracy) return "";
  return std::to_string(count_scored_classes(read_confusion(record.details)));
}

/// Nothing if none of the row's cells has a new value.
std::string new_list(const Pin& pin, const Study& planned, const Results& results, size_t row,
                     const std::vector<size_t>& cells) {
  std::vector<std::string> values;
  bool any = false;
  for (size_t column = 0; column < planned.columns.size(); ++column) {
    const size_t index = planned.index(row, column);
    const Cell& cell = planned.cells[index];
    const auto& record = results.cells[index].record;
    std::string& value =
        values.emplace_back(record && std::ranges::count(cells, index) > 0 ? pin.new_value(cell, *record) : "");
    any = any || !value.empty();
    if (value.empty()) value = cell.*pin.old_value ? to_literal(*(cell.*pin.old_value)) : "nan";
  }
  return any ? fmt::format("[{}]", join(values)) : "";
}

}  // namespace

void require_pinnable(const Spec& spec) {
  if (!spec.sweeps.empty())
    refuse(
        "--pin: {} has a [sweep], whose rows are not written in the file and so cannot hold pins: write each as a "
        "[[row]]",
        spec.path.string());
}

void pin(const Table& table, const Results& results, const std::vector<size_t>& cells) {
  const Spec& spec = table.spec;
  std::string text = read_file(spec.path);
  std::vector<Pin> pins{{"expect_classes", &Cell::expect_classes, classes_of}, {"expect", &Cell::expect, value_of}};
  if (table.is_quick) pins = {{"expect_quick", &Cell::expect, value_of}};
  for (const Pin& pin : pins) {
    std::map<std::string, std::string> lists;
    for (size_t row = 0; row < spec.rows.size(); ++row) {
      if (std::string list = new_list(pin, table.study, results, row, cells); !list.empty())
        lists[spec.rows[row].label] = std::move(list);
    }
    const toml::table parsed = add_pin_tables(text, spec, lists);
    // From the end, so that the positions of the tables before stay true.
    const std::vector<const toml::table*> holders = holders_of_pins(parsed, spec);
    for (auto holder = holders.rbegin(); holder != holders.rend(); ++holder) {
      if (const auto list = lists.extract(label_of(**holder))) write_list(text, **holder, pin.key, list.mapped());
    }
    if (!lists.empty()) fail("{} changed during the run: pin again", spec.path.string());
  }
  const fs::perms permissions = fs::status(spec.path).permissions();
  if (write_file(fs::canonical(spec.path), text)) fs::permissions(spec.path, permissions);
}

}  // namespace nomp::detail

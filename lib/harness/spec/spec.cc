#include "harness/spec/spec.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "harness/data/own/path_list.h"
#include "harness/io/readable_name.h"
#include "harness/io/toml_file.h"
#include "harness/pipeline/own_methods.h"
#include "harness/spec/candidates.h"
#include "harness/spec/mistakes.h"
#include "harness/spec/schema.h"
#include "harness/spec/sweep.h"
#include "nomp/base/check.h"
#include "nomp/base/machine.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

using Keys = std::vector<std::string>;

/// Runs `read`, and puts the place in front of what it refuses.
template <class Read>
auto at(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("{}: {}", place, error.what());
  }
}

std::string text_of(const toml::table& table, std::string_view key, std::string fallback = "") {
  const toml::node* node = table.get(key);
  if (node == nullptr) return fallback;
  if (!node->is_string()) refuse("{}: {} is {}, but must be text in quotes", place_of(*node), key, written_form(*node));
  return node->as_string()->get();
}

Keys texts_of(const toml::node& node, std::string_view key) {
  if (node.is_string()) return {node.as_string()->get()};
  if (!node.is_homogeneous(toml::node_type::string) || !node.is_array())
    refuse("{}: {} must be a list of labels in quotes", place_of(node), key);
  return transformed(*node.as_array(), [](const toml::node& element) { return element.as_string()->get(); });
}

std::vector<const toml::table*> tables_of(const toml::table& table, std::string_view key) {
  std::vector<const toml::table*> tables;
  const toml::node* node = table.get(key);
  if (node == nullptr || (node->is_array() && node->as_array()->empty())) return tables;
  if (!node->is_array_of_tables()) refuse("{0}: write each {1} as [[{1}]], with two brackets", place_of(*node), key);
  for (const toml::node& element : *node->as_array()) tables.push_back(element.as_table());
  if (tables.size() > kMostCells)
    refuse("{}: there are {} of [[{}]], but may be at most {}", place_of(*node), tables.size(), key, kMostCells);
  return tables;
}

fs::path without_last_slash(const fs::path& path) {
  return path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
}

std::string shareable_path(const fs::path& written) {
  const fs::path path = without_last_slash(written.lexically_normal());
  return readable_name((path.is_absolute() ? "..." / path.filename() : path).string());
}

/// Neither TOML nor, after KEY=, a shell expands the tilde.
fs::path expand_home(const std::string& written) {
  const std::string home = environment_variable("HOME");
  return written.starts_with("~/") && !home.empty() ? home + written.substr(1) : written;
}

bool is_of_layer(const std::string& key, std::string_view name) {
  return key.starts_with("layer.") && key.substr(key.rfind('.') + 1) == name;
}

/// Whether the value is a user's own array or function.
bool names_attachment(const std::string& key, const std::optional<Value>& value) {
  const auto* text = value ? std::get_if<std::string>(&*value) : nullptr;
  if (text == nullptr) return false;
  if (key.starts_with("ready_made.")) return true;
  if (is_of_layer(key, "dictionary") && to_lower(*text).ends_with(".npy")) return true;
  return Attached::of_token(*text).has_value();
}

void set_attachment(Given& given, const std::string& key, const std::string& written, const std::string& place,
                    const fs::path& folder) {
  std::optional<Attached> attached = Attached::of_token(written);
  if (!attached) attached = {shareable_path(written), Attached::of_file(folder / expand_home(written)).fingerprint};
  const auto function = attached->function();
  given.set(key + "_fingerprint", attached->fingerprint, place);
  if (const std::string list = path_list_beside(written);
      key == "ready_made.features" && fs::exists(folder / expand_home(list)))
    set_attachment(given, "ready_made.paths", list, place, folder);
  if (!function && key.starts_with("ready_made.")) return given.set(key, attached->name, place);
  if (!is_of_layer(key, function ? "encoder" : "dictionary"))
    refuse("{} cannot be {}", key, function ? "a function" : "an array");
  given.set(key, function ? encoder_for(*function) : learner_for(*attached), place);
  given.set(key + "_name", attached->name, place);
}

/// Checks and sets a value that was written in `folder`, and that messages show as `shown`.
void set_written(Given& given, const std::string& key, const std::optional<Value>& written, const std::string& shown,
                 const std::string& place, const fs::path& folder) {
  find_declaration(key);
  if (names_attachment(key, written)) return set_attachment(given, key, to_display(*written), place, folder);
  Value value = check_value(key, written, shown);
  if (key == "data.path") {
    const std::string path = std::get<std::string>(value);
    if (path.empty() || path.find('\0') != std::string::npos) refuse("data.path must name a folder");
    given.data_location = without_last_slash(fs::absolute(folder / expand_home(path)));
    value = shareable_path(path);
  }
  given.set(key, std::move(value), place);
}

void read_setting(const std::string& key, const toml::node& node, const Keys& own, Given& given) {
  if (key.starts_with(kChoose)) {
    given.set(key, list_candidates(key, node), place_of(node));
  } else if (!node.is_table()) {
    find_declaration(key, own);
    if (key == "data.path" && given.values.has("data.name")) refuse("give data.name or data.path, not both");
    set_written(given, key, to_value(node), written_form(node), place_of(node),
                fs::path(*node.source().path).parent_path());
  } else if (key.starts_with("layer.")) {
    find_declaration(key + ".patch");
    given.set(key + "." + std::string(kBareLayer), true, place_of(node));
  } else if (std::ranges::none_of(declarations(),
                                  [&](const Declaration& known) { return known.key.starts_with(key + "."); })) {
    check_value(key, std::nullopt, written_form(node));
  }
}

/// All that `table` holds but for its `own` keys.
Given settings_of(const toml::table& table, const Keys& own, Mistakes& mistakes) {
  Given given;
  // Within a table they win over plain values, whose order TOML does not keep.
  Given candidates;
  for_each_leaf(table, [&](const std::string& key, const toml::node& node) {
    if (std::ranges::count(own, key.substr(0, key.find('.'))) > 0) return;
    mistakes.attempt([&] {
      at(place_of(node), [&] { read_setting(key, node, own, key.starts_with(kChoose) ? candidates : given); });
    });
  });
  return given.merge(candidates);
}

std::string label_of(const toml::table& table, std::string_view what, std::set<std::string>& taken) {
  std::string label = text_of(table, "label");
  if (trim(label).empty()) refuse("{}: this {} needs a label", place_of(table), what);
  if (!taken.insert(label).second) refuse("{}: two {}s have the label \"{}\"", place_of(table), what, label);
  return label;
}

std::vector<SpecColumn> columns_of(const toml::table& table, Mistakes& mistakes) {
  std::vector<SpecColumn> columns;
  std::set<std::string> taken;
  for (const toml::table* column : tables_of(table, "column")) {
    columns.push_back({"", settings_of(*column, {"label"}, mistakes)});
    mistakes.attempt([&] { columns.back().label = label_of(*column, "column", taken); });
  }
  return columns;
}

std::map<std::string, double> by_column(const toml::table& row, std::string_view key,
                                        const std::vector<SpecColumn>& columns) {
  const toml::node* node = row.get(key);
  if (node == nullptr) return {};
  const auto value = node->is_number() ? Value(std::vector{node->value_or(0.0)}) : to_value(*node);
  const auto* numbers = value ? std::get_if<std::vector<double>>(&*value) : nullptr;
  if (numbers == nullptr || numbers->size() != columns.size() ||
      std::ranges::any_of(*numbers, [](double x) { return std::isinf(x); })) {
    refuse("{}: {} is {}, but must have a number, or nan, for each of the {} columns", place_of(*node), key,
           written_form(*node), columns.size());
  }
  std::map<std::string, double> values;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!std::isnan((*numbers)[i])) values[columns[i].label] = (*numbers)[i];
  }
  return values;
}

Keys with_row_numbers(Keys keys = {}) {
  for (const auto& [key, help] : kRowNumbers) keys.emplace_back(key);
  return keys;
}

/// The numbers beside a row; or beside the only one, at the top of a spec without rows.
void read_row_numbers(const toml::table& table, const Spec& spec, SpecRow& row) {
  row.file = spec.path;
  if (table.contains("expect")) row.expect = by_column(table, "expect", spec.columns);
  if (table.contains("expect_quick")) row.expect_quick = by_column(table, "expect_quick", spec.columns_under(true));
  if (table.contains("expect") || table.contains("expect_classes"))
    row.expect_classes = by_column(table, "expect_classes", spec.columns);
  if (table.contains("paper") || table.contains("paper_spread"))
    row.paper_spread = by_column(table, "paper_spread", spec.columns);
  if (!table.contains("paper")) return;
  row.paper = by_column(table, "paper", spec.columns);
  for (const SpecColumn& column : spec.columns) {
    if (row.paper.contains(column.label)) row.as_written[column.label] = spec.cell(row, column);
  }
}

bool all_among(const Keys& labels, const Keys& known) {
  return std::ranges::all_of(labels, [&](const std::string& label) { return std::ranges::count(known, label) > 0; });
}

void require_labels(const toml::node& node, const Keys& labels, const Keys& known, std::string_view what) {
  for (const std::string& label : labels) {
    if (all_among({label}, known)) continue;
    refuse("{}: there is no {} \"{}\".{} There are: {}", place_of(node), what, label, suggestion(label, known),
           join(known, "; "));
  }
}

void require_keys(const toml::table& table, const Keys& known, std::string_view what) {
  for (const auto& [key, node] : table) {
    if (all_among({std::string(key.str())}, known)) continue;
    refuse("{}: unknown key {}.{} A {} has: {}.", place_of(node), key.str(), suggestion(key.str(), known), what,
           join(known));
  }
}

/// What a row inherits from the one above it that it `extends`.
Given inherited_by(const toml::table& row, const std::vector<SpecRow>& above) {
  const toml::node* extends = row.get("extends");
  if (extends == nullptr) return {};
  const std::string label = text_of(row, "extends");
  if (above.empty())
    refuse("{}: `extends` must name a row above this one, but this is the first row", place_of(*extends));
  require_labels(*extends, {label}, transformed(above, &SpecRow::label), "earlier row");
  return std::ranges::find(above, label, &SpecRow::label)->settings;
}

void read_rows(const toml::table& table, Spec& spec, Mistakes& mistakes) {
  if (table.contains("row")) spec.rows.clear();
  std::set<std::string> taken;
  for (const toml::table* written : tables_of(table, "row")) {
    SpecRow row;
    mistakes.attempt([&] { row.settings = inherited_by(*written, spec.rows); });
    row.settings.merge(settings_of(*written, with_row_numbers({"label", "extends", "quoted", "why"}), mistakes));
    mistakes.attempt([&] { row.label = label_of(*written, "row", taken); });
    mistakes.attempt([&] { row.why = text_of(*written, "why"); });
    mistakes.attempt([&] {
      row.quoted = text_of(*written, "quoted");
      read_row_numbers(*written, spec, row);
      if (!row.quoted.empty() && row.paper.empty())
        refuse("{}: a quoted row needs its numbers, as `paper`", place_of(*written));
    });
    spec.rows.push_back(std::move(row));
  }
  if (spec.rows.empty()) spec.rows.emplace_back();
  for (const std::string& key : with_row_numbers()) {
    if (!table.contains(key)) continue;
    mistakes.attempt([&] {
      if (!spec.rows.front().label.empty()) {
        refuse("{}: {} belongs in a [[{}]]", place_of(*table.get(key)), key,
               key.starts_with("expect") && !table.contains("row") ? "pin" : "row");
      }
      read_row_numbers(table, spec, spec.rows.front());
    });
  }
}

/// A spec that inherits its rows has their pins in tables of their own.
void read_pins(const toml::table& table, Spec& spec, Mistakes& mistakes) {
  const Keys labels = transformed(spec.rows, &SpecRow::label);
  Keys keys{"label"};
  for (const auto& [key, help] : kRowNumbers) {
    if (is_pin_key(key)) keys.emplace_back(key);
  }
  std::set<std::string> taken;
  for (const toml::table* written : tables_of(table, "pin")) {
    mistakes.attempt([&] {
      if (table.contains("row") || labels.front().empty()) {
        refuse("{}: [[pin]] is only for inherited rows: write `expect` in the row, or at the top if there are none",
               place_of(*written));
      }
      require_keys(*written, keys, "pin");
      const std::string label = label_of(*written, "pin", taken);
      require_labels(*written, {label}, labels, "row");
      read_row_numbers(*written, spec, *std::ranges::find(spec.rows, label, &SpecRow::label));
    });
  }
}

Sweep sweep_of(const std::string& key, const toml::node& node) {
  const std::string place = place_of(node);
  at(place, [&] { find_declaration(key); });
  if (!node.is_array() || node.as_array()->empty())
    refuse("{}: {} is {}, but in [sweep] it must be a list of values", place, key, written_form(node));
  require_few_cells(node.as_array()->size(), place);
  Sweep sweep{key, {}};
  for (const toml::node& element : *node.as_array()) {
    const auto written = to_value(element);
    const Value value = names_attachment(key, written)
                            ? *written
                            : at(place, [&] { return check_value(key, written, written_form(element)); });
    add_value(sweep, to_display(value), place, fs::path(*node.source().path).parent_path());
  }
  return sweep;
}

/// In the order that they are written, which toml++ does not keep.
std::vector<Sweep> sweeps_of(const toml::table& table, Mistakes& mistakes) {
  std::map<toml::source_position, Sweep> by_position;
  for_each_leaf(table, [&](const std::string& key, const toml::node& node) {
    mistakes.attempt([&] { by_position.emplace(node.source().begin, sweep_of(key, node)); });
  });
  return transformed(by_position, [](auto& entry) { return std::move(entry.second); });
}

void read_sweeps(const toml::table& table, Spec& spec, Mistakes& mistakes) {
  if (const toml::node* node = table.get("sweep")) {
    if (!node->is_table()) refuse("{}: sweep must be a table: [sweep]", place_of(*node));
    spec.sweeps = sweeps_of(*node->as_table(), mistakes);
  }
  for (const Sweep& sweep : spec.sweeps) {
    const auto require_unset = [&](const Given& given) {
      for (const std::string& key : {sweep.key, std::string(kChoose) + sweep.key}) {
        if (!given.values.has(key)) continue;
        mistakes.add(
            fmt::format("{}: {} is set here, but [sweep] would override it in every cell", given.places.at(key), key));
      }
    };
    for (const SpecColumn& column : spec.columns) require_unset(column.settings);
    for (SpecRow& row : spec.rows) {
      require_unset(row.settings);
      // Inherited pins were made without this sweep, and go on guarding the spec that has them.
      if (row.file != spec.path) row.expect = row.expect_quick = {};
      if (!row.expect.empty() || !row.expect_quick.empty())
        mistakes.add(spec.path.string() + ": `expect` pins one row, but [sweep] makes several of it");
    }
  }
  require_few_cells(spec.rows.size() * points_of(spec.sweeps, spec.path).size(), spec.path);
}

Claim claim_of(const toml::table& table, const Keys& rows, const Keys& columns) {
  require_keys(table, {"says", "rising", "near", "margin", "only", "why"}, "claim");
  const bool rising = table.contains("rising");
  if (rising == table.contains("near")) refuse("{}: a claim needs either `rising` or `near`", place_of(table));
  const toml::node& listed = *table.get(rising ? "rising" : "near");
  Claim claim{.says = text_of(table, "says"),
              .rule = rising ? Claim::Rule::kRising : Claim::Rule::kNear,
              .labels = texts_of(listed, rising ? "rising" : "near"),
              .margin = rising ? 0.0 : 1.0,
              .why = text_of(table, "why")};
  if (claim.says.empty()) refuse("{}: a claim needs `says`, the sentence that states it", place_of(table));
  if (claim.labels.size() < 2)
    refuse("{}: a claim compares at least two labels, so list two or more rows or columns", place_of(listed));
  claim.compares_rows = all_among({claim.labels.front()}, rows) || !all_among({claim.labels.front()}, columns);
  require_labels(listed, claim.labels, claim.compares_rows ? rows : columns, claim.compares_rows ? "row" : "column");
  if (const toml::node* margin = table.get("margin")) {
    claim.margin = margin->value_or(0.0);
    claim.is_against_noise = margin->value_or(std::string()) == "noise";
    if (!claim.is_against_noise && (!margin->is_number() || !std::isfinite(claim.margin)))
      refuse(R"({}: margin is {}, but must be a number or "noise")", place_of(*margin), written_form(*margin));
  }
  if (const toml::node* only = table.get("only")) {
    claim.only = texts_of(*only, "only");
    require_labels(*only, claim.only, claim.compares_rows ? columns : rows, claim.compares_rows ? "column" : "row");
  }
  return claim;
}

void read_claims(const toml::table& table, Spec& spec, Mistakes& mistakes) {
  Keys rows = transformed(spec.rows, &SpecRow::label);
  // A claim may name a row for all points of a sweep, or at one of them.
  if (!spec.sweeps.empty())
    std::ranges::copy(swept_labels(spec.rows, points_of(spec.sweeps, spec.path)), std::back_inserter(rows));
  const Keys columns = transformed(spec.columns, &SpecColumn::label);
  // Inherited claims go with the rows or columns that they were about.
  std::erase_if(spec.claims, [&](const Claim& claim) {
    const Keys& others = claim.compares_rows ? columns : rows;
    return table.contains("claim") || !all_among(claim.labels, claim.compares_rows ? rows : columns) ||
           (!claim.only.empty() && std::ranges::find_first_of(claim.only, others) == claim.only.end());
  });
  for (Claim& claim : spec.claims) {
    std::erase_if(claim.only,
                  [&](const std::string& label) { return !all_among({label}, claim.compares_rows ? columns : rows); });
  }
  for (const toml::table* claim : tables_of(table, "claim"))
    mistakes.attempt([&] { spec.claims.push_back(claim_of(*claim, rows, columns)); });
}

void read_quick(const toml::table& table, Spec& spec, Mistakes& mistakes) {
  if (table.contains("column")) spec.quick_columns.clear();
  const toml::node* quick = table.get("quick");
  if (quick == nullptr) return;
  if (!quick->is_table()) refuse("{}: quick must be a table: [quick]", place_of(*quick));
  spec.has_quick = true;
  spec.quick.merge(settings_of(*quick->as_table(), {"column"}, mistakes));
  if (quick->as_table()->contains("column")) spec.quick_columns = columns_of(*quick->as_table(), mistakes);
}

/// `children` are the files that led here. A mistake that leaves the table's shape unknown is thrown, because reading
/// on would find false ones.
Spec read_chain(const fs::path& path, std::vector<fs::path> children, Mistakes& mistakes) {
  const toml::table table = parse_toml_file(path, kMostSpecBytes);
  children.push_back(path);
  Spec spec;
  if (const toml::node* extends = table.get("extends")) {
    const fs::path parent = (path.parent_path() / text_of(table, "extends")).lexically_normal();
    if (!fs::is_regular_file(parent))
      refuse("{}: extends names {}, which is not a file", place_of(*extends), parent.string());
    if (std::ranges::any_of(children, [&](const fs::path& child) { return fs::equivalent(child, parent); })) {
      refuse("{}: extends makes a cycle: {} extends {}", place_of(*extends),
             join({children.begin(), children.end()}, " extends "), parent.string());
    }
    if (children.size() > kMostExtends)
      refuse("{}: extends is more than {} files deep", place_of(*extends), kMostExtends);
    const auto extended = std::make_shared<const Spec>(read_chain(parent, children, mistakes));
    spec = *extended;
    spec.parent = extended;
  }
  spec.path = path;
  mistakes.attempt([&] { spec.title = text_of(table, "title", spec.title); });
  mistakes.attempt([&] { spec.note = text_of(table, "note", spec.note); });
  spec.order = table["order"].value<double>();
  if (table.contains("order") && !std::isfinite(spec.order.value_or(NAN)))
    mistakes.add(place_of(*table.get("order")) + ": order must be a number");
  const Keys own =
      with_row_numbers({"title", "note", "order", "extends", "row", "column", "claim", "pin", "sweep", "quick"});
  spec.settings.merge(settings_of(table, own, mistakes));
  if (table.contains("column")) spec.columns = columns_of(table, mistakes);
  if (spec.columns.empty()) spec.columns.emplace_back();
  mistakes.attempt([&] { read_quick(table, spec, mistakes); });
  read_rows(table, spec, mistakes);
  read_pins(table, spec, mistakes);
  read_sweeps(table, spec, mistakes);
  mistakes.attempt([&] { read_claims(table, spec, mistakes); });
  return spec;
}

/// A path is always text, even if a folder is called 2024 or true.
std::string parse_path(const std::string& text) {
  const std::optional<Value> value = parse_value(text);
  return value && std::holds_alternative<std::string>(*value) ? std::get<std::string>(*value) : text;
}

}  // namespace

void Given::set(const std::string& key, Value value, const std::string& place) {
  if (key == "data.name") values.erase("data.path");
  if (key == "data.path") values.erase("data.name");
  values.erase(key.starts_with(kChoose) ? key.substr(kChoose.size()) : std::string(kChoose) + key);
  values.set(key, std::move(value));
  places[key] = place;
}

Given& Given::merge(const Given& later) {
  for (const auto& [key, value] : later.values.values()) set(key, value, later.places.at(key));
  if (later.values.has("data.path")) data_location = later.data_location;
  return *this;
}

std::optional<Value> parse_value(const std::string& text) {
  constexpr size_t kLongest = 4096;
  // A list with a number for each atom may be longer. It holds nothing that could nest.
  const bool is_flat_list = text.starts_with('[') && text.find_first_not_of("0123456789+-.eE, naif]", 1) == text.npos;
  // A second line would be a second setting, which nothing would read.
  if ((text.size() >= kLongest && !is_flat_list) || text.find('\n') != std::string::npos) return text;
  try {
    return to_value(*toml::parse("value = " + text).get("value"));
  } catch (const toml::parse_error&) {
    // Numbers that TOML forbids, but a shell's tools print: .5 and 08.
    double number = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && *rest == '\0' ? Value(number) : Value(text);
  }
}

std::string shareable(const std::string& key, const std::string& value) {
  const fs::path path = parse_path(value);
  if (const auto attached = Attached::of_token(path.string())) return attached->name;
  if (key != "data.path" && !names_attachment(key, path.string())) return value;
  return path.is_absolute() ? shareable_path(path) : readable_name(value);
}

Spec read_spec(const fs::path& path) {
  Mistakes mistakes;
  Spec spec;
  mistakes.attempt([&] { spec = read_chain(path, {}, mistakes); });
  mistakes.refuse_if_any();
  return spec;
}

Given parse_setting(const std::string& key, const std::string& value, const std::string& place,
                    const fs::path& folder) {
  return at(place, [&] {
    Given given;
    if (key.starts_with(kChoose)) {
      given.set(key, list_candidates(key, value), place);
      return given;
    }
    const std::optional<Value> parsed = key == "data.path" ? parse_path(value) : parse_value(value);
    set_written(given, key, parsed, value.empty() ? "empty" : value, place, folder);
    return given;
  });
}

}  // namespace nomp::detail

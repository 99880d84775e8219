// The JSON Schema of a spec, from which an editor completes keys and shows their help. It is of draft 4, which the TOML
// plugins of editors read.
#include <fmt/format.h>

#include <sstream>

#include "harness/io/toml_file.h"
#include "harness/spec/schema.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// This is the part of the schema that declares no setting. The settings are added to the top, the rows, the columns
/// and [quick].
constexpr std::string_view kFrame = R"toml(
"$schema" = "http://json-schema.org/draft-04/schema#"
title = "A spec of nomp"

[properties]
title = { type = "string", description = "The text above the table." }
note = { type = "string", description = "The text under the table." }
extends = { type = "string", description = "Another spec to start from, relative to this file." }
order = { type = "number", description = "The table's place on the results' front page." }
row = { type = "array", items."$ref" = "#/definitions/row", description = "The rows of the table." }
column."$ref" = "#/definitions/columns"
claim = { type = "array", items."$ref" = "#/definitions/claim", description = "What the table should show." }
pin = { type = "array", items."$ref" = "#/definitions/pin", description = "The pins of inherited rows." }
sweep."$ref" = "#/definitions/lists"
quick."$ref" = "#/definitions/quick"

[definitions]
columns = { type = "array", items."$ref" = "#/definitions/column", description = "The columns of the table." }
labels = { type = ["array", "string"], items.type = "string" }
lists.description = "A list of values for each setting. A sweep repeats every row for each; `choose` keeps the best on validation."

[definitions.quick]
description = "Settings that --quick applies to every cell."
properties.column."$ref" = "#/definitions/columns"

[definitions.column]
required = ["label"]
properties.label = { type = "string", description = "The column's heading." }

[definitions.row]
required = ["label"]
[definitions.row.properties]
label = { type = "string", description = "The row's heading." }
extends = { type = "string", description = "The label of a row above, whose settings this one starts from." }
quoted = { type = "string", description = "The source of `paper`. The row is then shown, and never run." }
why = { type = "string", description = "The likely cause, should the row miss the paper's values." }

[definitions.pin]
required = ["label"]
properties.label = { type = "string", description = "The label of an inherited row." }

[definitions.claim]
required = ["says"]
additionalProperties = false
[definitions.claim.properties]
says = { type = "string", description = "The claim in words." }
rising = { allOf = [{ "$ref" = "#/definitions/labels" }], description = "Rows or columns whose values must rise." }
near = { allOf = [{ "$ref" = "#/definitions/labels" }], description = "Rows or columns whose values must lie close." }
only = { allOf = [{ "$ref" = "#/definitions/labels" }], description = "The columns or rows to check it in." }
margin = { anyOf = [{ type = "number" }, { enum = ["noise"] }], description = "The least step, or the largest range." }
why = { type = "string", description = "The likely cause, if the claim is known to fail." }
)toml";

/// Returns the table under this key, which it adds if there is none.
toml::table& table_in(toml::table& parent, std::string_view key) {
  return *parent.emplace<toml::table>(key).first->second.as_table();
}

/// Returns the named keys of a schema, which from now on is of a table that has no others.
toml::table& properties_of(toml::table& schema) {
  schema.insert("type", "object");
  schema.insert("additionalProperties", false);
  return table_in(schema, "properties");
}

toml::table number_schema(const Domain& domain) {
  const bool is_whole = domain.type == Domain::Type::kCount || domain.type == Domain::Type::kCounts;
  toml::table schema{{"type", is_whole ? "integer" : "number"}};
  if (domain.low > -FLT_MAX) schema.insert("minimum", domain.low);
  if (domain.high < FLT_MAX) schema.insert("maximum", domain.high);
  if (domain.is_open && schema.contains("minimum")) schema.insert("exclusiveMinimum", true);
  if (domain.is_open && schema.contains("maximum")) schema.insert("exclusiveMaximum", true);
  return schema;
}

toml::table value_schema(const Declaration& setting) {
  using enum Domain::Type;
  const Domain& domain = setting.domain;
  toml::array forms;
  if (domain.type == kFlag)
    forms.push_back(toml::table{{"type", "boolean"}});
  else if (domain.type == kText)
    forms.push_back(toml::table{{"type", "string"}});
  else if (domain.type != kWord)
    forms.push_back(number_schema(domain));
  if (domain.type == kCounts || domain.type == kNumbers)
    forms.push_back(toml::table{{"type", "array"}, {"items", number_schema(domain)}});
  toml::array words;
  for (const std::string& word : domain.words) words.push_back(word);
  if (!words.empty()) forms.push_back(toml::table{{"enum", words}});
  if (setting.key == "layer.N.dictionary") forms.push_back(toml::table{{"type", "string"}, {"pattern", R"(\.npy$)"}});
  return toml::table{{"anyOf", forms}};
}

/// Returns the place of a dotted key in a tree of schemas. All layers share one.
toml::table& schema_of(toml::table& tree, const std::string& key) {
  toml::table* schema = &tree;
  for (const std::string& part : split(key, '.')) {
    toml::table& named = properties_of(*schema);
    schema = part == "N" ? &table_in(table_in(*schema, "patternProperties"), "^[1-9][0-9]?$") : &table_in(named, part);
  }
  return *schema;
}

}  // namespace

std::string json_schema() {
  toml::table schema = toml::parse(kFrame);
  toml::table& definitions = table_in(schema, "definitions");
  toml::table& settings = table_in(definitions, "settings");
  for (const Declaration& setting : declarations()) {
    toml::table& single = schema_of(settings, setting.key) = value_schema(setting);
    schema_of(table_in(definitions, "lists"), setting.key) =
        toml::table{{"type", "array"}, {"items", single}, {"description", setting.help}};
    single.insert("description", setting.help);
  }

  toml::table* const row = &table_in(definitions, "row");
  for (toml::table* taker : {&schema, row, &table_in(definitions, "column"), &table_in(definitions, "quick")}) {
    toml::table& named = properties_of(*taker);
    named.insert("choose", toml::table{{"$ref", "#/definitions/lists"}});
    for (const auto& [name, unused] : properties_of(settings))
      named.insert(name, toml::table{{"$ref", fmt::format("#/definitions/settings/properties/{}", name.str())}});
    if (taker != &schema && taker != row) continue;
    // An editor gives TOML's nan to the schema as null.
    for (const auto& [name, help] : kRowNumbers) {
      named.insert(name, toml::table{{"type", toml::array{"array", "number"}},
                                     {"items", toml::table{{"type", toml::array{"number", "null"}}}},
                                     {"description", help}});
    }
  }
  toml::table& pin = properties_of(table_in(definitions, "pin"));
  for (const auto& [name, help] : kRowNumbers) {
    if (is_pin_key(name)) pin.insert(name, toml::table{{"$ref", fmt::format("#/definitions/row/properties/{}", name)}});
  }
  std::ostringstream text;
  text << toml::json_formatter(schema) << '\n';
  return text.str();
}

}  // namespace nomp::detail

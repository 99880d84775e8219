// The keys of a spec. They are the fields of the kinds of experiment, and of the methods within those.
#pragma once

#include "harness/spec/experiment.h"

namespace nomp::detail {

/// Stands among the given settings for a `[layer.N]` with nothing in it, which declares that layer all the same.
inline constexpr std::string_view kBareLayer = "(declared)";

/// With N for a layer's number.
const std::vector<Declaration>& declarations();

/// The number in `layer.2.patch`, or 0 for a key of any other form.
size_t layer_number(std::string_view key);
/// A declared key, with this number for its N.
std::string for_layer(const std::string& key, size_t number);

bool is_declared(const std::string& key);
/// Refuses an unknown key, and suggests the nearest, from `other_keys` too.
const Declaration& find_declaration(const std::string& key, const std::vector<std::string>& other_keys = {});

/// As Domain::check. No value is a TOML value of a type that no setting has.
Value check_value(const std::string& key, const std::optional<Value>& value, const std::string& written);

struct Resolved {
  Chosen<Experiment> experiment;
  /// All that apply: those given, and the defaults of the others. Resolving them again changes nothing. With
  /// candidates, they are the lists and what the candidates agree on, and the experiment is the first candidate's.
  Settings settings;
};

Resolved resolve(const Settings& given);

/// What a cell makes of a setting: nothing, a line in its record that moves no value, or full use.
enum class Effect : uint8_t { kNone, kRecorded, kApplied };

/// Of a setting, or of `choose.` and a setting, on the cell that is given these: the most under any of its candidates.
/// None for a cell that cannot be resolved.
Effect effect_of(const std::string& key, const Settings& given);
inline bool applies(const std::string& key, const Settings& given) { return effect_of(key, given) == Effect::kApplied; }

/// The reference page, in Markdown.
std::string describe_settings();

}  // namespace nomp::detail

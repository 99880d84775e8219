// The keys of a spec. They are the fields of the kinds of experiment, and of the methods within those.
#pragma once

#include <array>

#include "harness/spec/experiment.h"

namespace nomp::detail {

/// Stands among the given settings for a `[layer.N]` with nothing in it, which declares that layer all the same.
inline constexpr std::string_view kBareLayer = "(declared)";

/// These keys of a row are no settings. Each has a number for each column, and stands here with its help.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kRowNumbers{
    {{"paper", "The paper's value in each column, or nan."},
     {"paper_spread", "The paper's standard error in each column, or nan."},
     {"expect", "The pinned value in each column, which --pin writes and --check compares."},
     {"expect_quick", "The pinned values under --quick."},
     {"expect_classes", "The number of classes that your own data had when it was pinned."}}};

/// Says whether --pin writes this key of kRowNumbers.
constexpr bool is_pin_key(std::string_view key) { return key.starts_with("expect"); }

/// Returns all keys that a spec may have, with N in place of a layer's number.
const std::vector<Declaration>& declarations();

/// Returns the number in `layer.2.patch`, or 0 for a key of any other form.
size_t layer_number(std::string_view key);
/// Returns the declared key with this number in place of its N.
std::string for_layer(const std::string& key, size_t number);

bool is_declared(const std::string& key);
/// Refuses an unknown key, and suggests the nearest among the declared keys and `other_keys`.
const Declaration& find_declaration(const std::string& key, const std::vector<std::string>& other_keys = {});

/// Calls Domain::check for this key. An empty `value` stands for a TOML value of a type that no setting has.
Value check_value(const std::string& key, const std::optional<Value>& value, const std::string& written);

struct Resolved {
  Chosen<Experiment> experiment;
  /// These are all settings that apply, whether given or by default, so resolving them again changes nothing. For a
  /// cell with candidates, they are its lists and what all candidates agree on, and the experiment is the first
  /// candidate's.
  Settings settings;
};

Resolved resolve(const Settings& given);

/// A setting is either ignored by a cell, or only written to its record, or applied to its value.
enum class Effect : uint8_t { kNone, kRecorded, kApplied };

/// Returns the greatest effect that the key has under any candidate of the cell that is `given`. The key may start with
/// `choose.`. For a cell that cannot be resolved, it returns kNone.
Effect effect_of(const std::string& key, const Settings& given);
inline bool applies(const std::string& key, const Settings& given) { return effect_of(key, given) == Effect::kApplied; }

/// Returns docs/settings.md, the reference page of all settings.
std::string describe_settings();
/// Returns experiments/schema.json, with which an editor completes and checks a spec.
std::string json_schema();

}  // namespace nomp::detail

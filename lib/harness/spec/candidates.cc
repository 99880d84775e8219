#include "harness/spec/candidates.h"

#include <algorithm>

#include "harness/spec/schema.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

bool can_be_chosen(std::string_view key) {
  return key.starts_with("layer.") || key.starts_with("classifier.") || key == "depth" || key == "data.mirror" ||
         key == "data.shift" || key == "data.size" || key == "data.enlarge" || key == "data.fit";
}

std::vector<Value> values_of(const std::string& key, const toml::node& list) {
  const std::string setting = key.substr(kChoose.size());
  find_declaration(setting);
  if (!can_be_chosen(setting))
    refuse(
        "{} cannot be chosen: only `depth`, data.mirror, data.shift, data.size, data.enlarge, data.fit, and the "
        "settings of layers and classifiers can",
        setting);
  if (!list.is_array() || list.as_array()->empty())
    refuse("{} is {}, but must be a list of candidates", key, written_form(list));
  return transformed(*list.as_array(), [&](const toml::node& element) {
    return check_value(setting, to_value(element), written_form(element));
  });
}

toml::table parse_list(const std::string& key, const std::string& list) {
  try {
    return toml::parse("list = " + list);
  } catch (const toml::parse_error&) {
    refuse(R"({} is {}, but must be a list of candidates, such as [1, 2] or ["omp", "nomp"])", key, list);
  }
}

}  // namespace

std::string without_choose(const std::string& key) { return key.substr(key.starts_with(kChoose) ? kChoose.size() : 0); }

std::string list_candidates(const std::string& key, const toml::node& list) {
  return fmt::format("[{}]", join(transformed(values_of(key, list), to_literal)));
}

std::string list_candidates(const std::string& key, const std::string& list) {
  return list_candidates(key, *parse_list(key, list).get("list"));
}

std::vector<Settings> candidates_of(const Settings& cell) {
  std::vector<Settings> candidates(1);
  const Settings lists = cell.under(kChoose);
  for (const auto& [setting, list] : lists.values()) {
    const std::string key = std::string(kChoose) + setting;
    const std::vector<Value> values = values_of(key, *parse_list(key, to_display(list)).get("list"));
    require(candidates.size() * values.size() <= kMostCandidates, key, to_display(list),
            "a cell may have at most {} combinations of candidates", kMostCandidates);
    std::vector<Settings> product;
    for (const Settings& candidate : candidates) {
      for (const Value& value : values) product.emplace_back(candidate).set(setting, value);
    }
    candidates = std::move(product);
  }
  return candidates;
}

Settings with_candidate(const Settings& cell, const Settings& candidate) {
  Settings settings = cell;
  for (const auto& [setting, value] : candidate.values())
    settings.set(setting, value).erase(std::string(kChoose) + setting);
  return settings;
}

std::string describe_candidate(const Settings& candidate) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : candidate.values()) parts.push_back(fmt::format("{}={}", key, to_display(value)));
  return join(parts);
}

}  // namespace nomp::detail

#include "harness/spec/remedies.h"

#include <fmt/core.h>

#include <set>

#include "harness/spec/candidates.h"
#include "harness/spec/schema.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

/// The settings that others can depend on, each with the values to try.
std::map<std::string, std::vector<Value>> switches_for(const std::string& key) {
  const size_t layer = std::max<size_t>(layer_number(key), 1);
  std::map<std::string, std::vector<Value>> switches{{"depth", {static_cast<int64_t>(layer)}},
                                                     {"data.path", {"FOLDER"}},
                                                     {"protocol.folds", {int64_t{5}}},
                                                     {"protocol.labels_per_class", {int64_t{100}}}};
  for (const Declaration& declared : declarations()) {
    const Domain& domain = declared.domain;
    const std::string name = for_layer(declared.key, layer);
    if (domain.type == Domain::Type::kFlag) switches[name] = {true, false};
    if (domain.type == Domain::Type::kWord) switches[name].assign(domain.words.begin(), domain.words.end());
  }
  switches.erase(key);
  return switches;
}

/// As the settings page says it, for a key that no single change brings into use.
std::string describe_users(const std::string& key) {
  std::set<std::string> users;
  for (const Declaration::Use& use : find_declaration(key).uses) {
    if (!use.condition.empty()) return fmt::format("It applies only: {}.", use.condition);
    if (!use.owners.empty()) users.emplace(use.owners.back()->name);
  }
  const std::string owners = fmt::format("It is a setting of {}. ", join({users.begin(), users.end()}));
  return (users.empty() ? "" : owners) + "`nomp settings` says more.";
}

}  // namespace

std::string describe_remedies(const std::string& key, const Settings& cell) {
  const std::string setting = without_choose(key);
  std::vector<std::string> remedies;
  std::set<std::string> named{key};
  for (const auto& [name, values] : switches_for(setting)) {
    std::vector<std::string> enabling;
    for (const Value& value : values) {
      Settings changed = with_candidate(cell, Settings().set(name, value));
      // Each kind has measures of its own.
      if (name == "kind" && key != "measure") changed.erase("measure");
      if (applies(key, changed)) enabling.push_back(to_literal(value));
    }
    if (enabling.empty()) continue;
    remedies.push_back(fmt::format("with {} = {}", name, join(enabling, " or ")));
    named.insert(name);
  }
  for (const auto& [name, value] : cell.values()) {
    Settings without = cell;
    // An array of the user's is named by two keys.
    for (const std::string& part : {name, name + "_fingerprint"}) without.erase(part);
    if (!named.contains(name) && is_declared(name) && applies(key, without)) remedies.push_back("without " + name);
  }
  return remedies.empty() ? describe_users(setting) : fmt::format("It would apply {}.", join(remedies, "; or "));
}

}  // namespace nomp::detail

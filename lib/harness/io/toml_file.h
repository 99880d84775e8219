#pragma once

#include <toml++/toml.h>

#include <functional>
#include <optional>
#include <string>

#include "nomp/base/files.h"
#include "nomp/base/settings.h"

namespace nomp::detail {

/// Refuses a file of more than `most_bytes`, and a syntax error by file and line.
toml::table parse_toml_file(const fs::path& path, size_t most_bytes);
toml::table parse_toml(std::string_view text, const fs::path& path);

/// Returns "file:line".
std::string place_of(const toml::node& node);

/// Returns nothing for a type that no setting has.
std::optional<Value> to_value(const toml::node& node);
/// Returns the node as it might have been written, for messages.
std::string written_form(const toml::node& node);

/// Calls `visit` with the dotted key of everything in `table` that is not itself a table with something in it.
void for_each_leaf(const toml::table& table, const std::function<void(const std::string&, const toml::node&)>& visit,
                   const std::string& prefix = "");

}  // namespace nomp::detail

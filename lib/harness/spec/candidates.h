// `choose.KEY = [A, B]` lists candidates for a setting. Among a cell's settings that list stands as TOML text.
#pragma once

#include "harness/io/toml_file.h"
#include "nomp/base/settings.h"

namespace nomp::detail {

inline constexpr std::string_view kChoose = "choose.";
inline constexpr size_t kMostCandidates = 100;

/// Returns KEY for `choose.KEY`, and any other key as it is.
std::string without_choose(const std::string& key);

/// Returns the list as TOML text. Refuses a key that cannot be chosen, and a value that the setting cannot have.
std::string list_candidates(const std::string& key, const toml::node& list);
std::string list_candidates(const std::string& key, const std::string& list);

/// Returns every combination of candidates, the last key varying fastest. A cell without any has one empty combination.
std::vector<Settings> candidates_of(const Settings& cell);
/// Returns the cell with one such combination in place of its lists.
Settings with_candidate(const Settings& cell, const Settings& candidate);

/// Returns text such as "layer.1.encoder=omp, layer.1.sparsity=5".
std::string describe_candidate(const Settings& candidate);

}  // namespace nomp::detail

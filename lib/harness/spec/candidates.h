// `choose.KEY = [A, B]` lists candidates for a setting. Among a cell's settings that list stands as TOML text.
#pragma once

#include "harness/io/toml_file.h"
#include "nomp/base/settings.h"

namespace nomp::detail {

inline constexpr std::string_view kChoose = "choose.";
inline constexpr size_t kMostCandidates = 100;

/// The setting that `choose.KEY` lists candidates for. Any other key is returned as it is.
std::string without_choose(const std::string& key);

/// The text for `choose.KEY`. Refuses a key that would change the question, and a value that the setting cannot have.
std::string list_candidates(const std::string& key, const toml::node& list);
std::string list_candidates(const std::string& key, const std::string& list);

/// Every combination of the candidates, the last key varying fastest. One that is empty, if there are none.
std::vector<Settings> candidates_of(const Settings& cell);
/// The cell with one of those in place of its lists.
Settings with_candidate(const Settings& cell, const Settings& candidate);

/// "layer.1.encoder=omp, layer.1.sparsity=5"
std::string describe_candidate(const Settings& candidate);

}  // namespace nomp::detail

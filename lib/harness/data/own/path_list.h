// The paths of the pictures that the rows of a matrix belong to. They travel as an array of bytes, with a row for each
// path that is padded with zeros, so that they are attached and fingerprinted like any other array.
#pragma once

#include "harness/io/npy.h"

namespace nomp::detail {

/// Where `nomp features` writes the paths of the rows in `features`.
inline fs::path path_list_beside(fs::path features) { return features.replace_extension(".paths.csv"); }

/// From a CSV file with a column headed path. A column headed row numbers them from 0, and else they are in order.
NpyReader read_path_list(const fs::path& file);

/// For each of `pictures`, which are relative to their data's folder, the row that names it, if any does. The rows may
/// have any folders before that, as long as all have the same.
std::vector<std::optional<size_t>> match_paths(const NpyReader& list, const std::vector<fs::path>& pictures);

}  // namespace nomp::detail

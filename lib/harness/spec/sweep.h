// Sweeps, which repeat a spec's rows and claims for each value of a setting.
#pragma once

#include <string>
#include <vector>

#include "harness/spec/spec.h"

namespace nomp::detail {

/// One combination of the sweeps' values.
struct SweepPoint {
  /// Each setting's key, and its value as a label shows it.
  std::vector<std::pair<std::string, std::string>> parts{};
  Given settings{};

  /// Appends this point to a label, as in "NOMP, layer.1.sparsity=5", without the keys that are `left_out`.
  std::string extend(const std::string& label, const std::vector<std::string>& left_out = {}) const;
};

/// A sweep does not repeat a row that ignores its setting. These are the labels that the repeats would have had, each
/// with that of the row that stands for it.
using StandIns = std::map<std::string, std::string>;

/// Replaces labels in the claims by their stand-ins, and drops the claims that then repeat another.
std::vector<Claim> with_stand_ins(std::vector<Claim> claims, const StandIns& stand_ins);

/// Adds a value, written as on the command line. Refuses one that the setting cannot have, or that is there already.
/// A path is relative to `folder`.
void add_value(Sweep& sweep, const std::string& text, const std::string& place, const fs::path& folder = {});

/// Returns all combinations, the last sweep varying fastest, or one for no sweeps. Refuses more than kMostCells.
std::vector<SweepPoint> points_of(const std::vector<Sweep>& sweeps, const fs::path& spec);
void require_few_cells(size_t cells, const fs::path& spec);

/// Returns the labels of the rows at all these points. Quoted rows are not repeated.
std::vector<std::string> swept_labels(const std::vector<SpecRow>& rows, const std::vector<SweepPoint>& points);

/// Makes each claim about any of the `repeated` rows once for each point, and the others once. A claim about columns
/// that names no rows is about all `rows`.
std::vector<Claim> repeat_claims(const std::vector<Claim>& claims, const std::vector<SweepPoint>& points,
                                 const std::vector<std::string>& rows, const std::vector<std::string>& repeated);

}  // namespace nomp::detail

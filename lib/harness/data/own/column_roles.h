// Which columns of a table have the picture, the label, the split and the group.
#pragma once

#include "harness/data/own/sheet.h"

namespace nomp::detail {

/// As data.label_column, it stands for all columns of zeros and ones.
inline constexpr std::string_view kOneHot = "one-hot";

/// Places among a sheet's columns.
struct ColumnRoles {
  size_t picture = 0;
  /// Several if the labels are one-hot. None if the table has no labels, or they come from the pictures' paths.
  std::vector<size_t> labels{};
  /// The label is only the one column that is left, and nothing says that it is one.
  bool is_label_assumed = false;
  std::optional<size_t> split{};
  std::optional<size_t> group{};
};

/// A column has a role if the spec names it, or if it plainly has it. Refuses whatever it would have to guess, and
/// shows the columns and the setting that decides.
///
/// A table that is not `for_training` need not have labels, and has its groups where the spec says.
ColumnRoles find_roles(const Sheet& sheet, const OwnLocation& given, bool for_training);

/// The split that a row's cell in the column at `place` names. Nothing if the spec leaves that split out.
std::optional<Split> split_in_column(const Sheet& sheet, size_t place, size_t row, const OwnLocation& given);

/// As "patient", "PatientID", "id_patient" and "video name" are, but not "patient_age".
bool is_group_heading(const std::string& heading);
/// As "split" and "partition" are, whatever their cells.
bool is_split_heading(const std::string& heading);

/// Whether a cell says yes or no, as "1.0" and "FALSE" do.
std::optional<bool> to_flag(const std::string& cell);

}  // namespace nomp::detail

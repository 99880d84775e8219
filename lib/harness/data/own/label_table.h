// The reader of tables that give pictures their classes, and perhaps their splits and groups.
#pragma once

#include "harness/data/own/column_roles.h"

namespace nomp::detail {

class LabelTableReader {
 public:
  /// The folder and the table outlive it.
  LabelTableReader(const DataFolder& folder, const OwnLocation& given, PictureTable& table)
      : folder_(folder), given_(given), table_(table) {}

  /// Adds the sheet's rows. Their split is that of its split column, or else `split`, or else that of their folder. The
  /// training table goes first, since the others take their labels and groups from columns of the same names.
  ColumnRoles read(const Sheet& sheet, std::optional<Split> split);

 private:
  fs::path find_picture(const Sheet& sheet, const ColumnRoles& roles, size_t row, std::optional<Split> split) const;
  void take_splits_from_folders(std::vector<PictureRow>& rows) const;
  void note_columns(const Sheet& sheet, const ColumnRoles& roles);

  const DataFolder& folder_;
  OwnLocation given_;
  PictureTable& table_;
  bool is_first_ = true;
};

}  // namespace nomp::detail

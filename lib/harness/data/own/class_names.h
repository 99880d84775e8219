// From labels and groups as people spell them to classes and groups.
#pragma once

#include <set>

#include "harness/data/own/picture_table.h"

namespace nomp::detail {

/// Whether a cell is empty, or "NA" or the like. "None" is a value, since it often is the class without a defect.
bool is_missing(const std::string& cell);

/// Those of the labels that stand for none. Beside other signs, such as "+", the signs "-" and "?" are classes.
std::set<std::string> marks_of_missing(const std::vector<std::string>& labels, const PictureTable& earlier);

/// Refuses rows that have these problems, or with `skip_broken` notes them. `then` is what becomes of them.
void report_rows(const std::vector<std::string>& problems, std::string_view what, std::string_view then,
                 bool skip_broken, PictureTable& table);

/// Equal for names of one group, as p4 and P4 are, or 4 and 4.0. Empty for a cell that names none.
std::string group_key(const std::string& name);
/// Gives each group the first of its spellings in all rows.
void settle_groups(PictureTable& table);

/// Refuses the labels of a table or an array, `where`, if two of them may be one class or one of them may be several.
void require_plain_labels(const std::set<std::string>& labels, const std::string& where);

/// The classes, by number if all are whole numbers and else by their bytes. A whole number that is spelled in several
/// ways, as 16, 16.0 and 00016, is given the shortest in all rows. Refuses classes that cannot be learned or scored.
std::vector<std::string> settle_classes(PictureTable& table);

}  // namespace nomp::detail

// From labels as people spell them to classes.
#pragma once

#include <set>

#include "harness/data/own/picture_table.h"

namespace nomp::detail {

/// Refuses the labels of a table, `where`, if two of them may be one class or one of them may be several.
void require_plain_labels(const std::set<std::string>& labels, const std::string& where);

/// The classes, by number if all are whole numbers and else by their bytes. A whole number that is spelled in several
/// ways, as 16, 16.0 and 00016, is given the shortest in all rows. Refuses classes that cannot be learned or scored.
std::vector<std::string> settle_classes(PictureTable& table);

}  // namespace nomp::detail

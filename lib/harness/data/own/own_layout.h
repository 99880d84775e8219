// Which reader takes which part of a user's folder. That is decided from the names and shapes of its files before any
// row is read. A reader then succeeds or says why not, and no other is tried in its place.
#pragma once

#include "harness/data/own/picture_table.h"

namespace nomp::detail {

/// Refuses a layout that is incomplete or ambiguous, and spells out the settings that would decide it.
PictureTable read_picture_table(const OwnLocation& location);

}  // namespace nomp::detail

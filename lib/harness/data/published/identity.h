// Whether a copy of a data set is the published one: by the catalogue's fingerprints and sums, or by the fingerprints
// that were noted in its folder when it was unpacked from downloads with the catalogue's SHA-256.
#pragma once

#include <optional>

#include "harness/data/dataset.h"
#include "harness/data/published/catalogue.h"

namespace nomp::detail {

Fingerprints fingerprints_of(const Dataset& data);

/// For a folder that was just unpacked from the entry's verified downloads.
void write_origin_note(const CatalogueEntry& entry, const Dataset& data, const fs::path& folder);
/// Returns the fingerprints in the folder's note, or nothing if it has no note about the entry's downloads.
std::optional<Fingerprints> read_origin_note(const CatalogueEntry& entry, const fs::path& folder);
/// Takes along the note of a folder whose files were copied, if it has one.
void copy_origin_note(const fs::path& from, const fs::path& to);

/// The files in the folder whose MD5 is not the published one.
std::vector<std::string> files_unlike_published(const CatalogueEntry& entry, const fs::path& folder);
/// Whether the set has unlabelled images, and this copy goes without them.
bool lacks_unlabeled(const CatalogueEntry& entry, const Dataset& data);

/// Returns whether all that the copy holds is as published. It may lack the unlabelled images.
bool is_published_set(const CatalogueEntry& entry, const Dataset& data, const fs::path& folder);

}  // namespace nomp::detail

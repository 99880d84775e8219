#pragma once

#include "nomp/base/files.h"

namespace nomp::detail {

/// What a real run wrote. It stands for users' models, so it is never written again: a new format gets a folder of its
/// own.
inline const fs::path kModelFixture = fs::path(NOMP_SOURCE) / "tests/fixtures/model-1";
/// Format 2, with `data.mirror = "average"`. Its expected scores are for the same pictures.
inline const fs::path kAveragingModelFixture = fs::path(NOMP_SOURCE) / "tests/fixtures/model-2";
/// Format 3, trained on 12 bits.
inline const fs::path kRangeModelFixture = fs::path(NOMP_SOURCE) / "tests/fixtures/model-3";
/// Format 4, with two layers, blurred regions and nearest neighbours. Its expected scores are for format 1's pictures.
inline const fs::path kNamedModelFixture = fs::path(NOMP_SOURCE) / "tests/fixtures/model-4";

}  // namespace nomp::detail

// Pictures of dictionaries.
#pragma once

#include <string>
#include <vector>

#include "harness/io/npy.h"
#include "harness/io/progress.h"
#include "harness/results/results.h"

namespace nomp::detail {

struct Mosaic {
  /// The path is relative to the results folder.
  std::string path;
  /// These cells used this dictionary.
  std::vector<size_t> cells;
};

/// Enlarges atoms [count, height, width, channels], and tiles them on white as one image [height, width, channels].
ByteArray tile_atoms(const ByteArray& atoms);

/// Draws atoms/NAME.png for each atoms/NAME.npy that a record names, and removes every other PNG there. A file that is
/// missing or damaged costs only its picture.
std::vector<Mosaic> write_mosaics(const Results& results, Progress& progress);

}  // namespace nomp::detail

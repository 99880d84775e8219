// An autoencoder's gains as an .npy file. After its values, where NumPy does not look, a line names the atoms that
// they were learned with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "nomp/base/files.h"
#include "nomp/matrix.h"

namespace nomp::detail {

/// Returns NAME.gains.npy for NAME.npy.
fs::path gains_beside(const fs::path& atoms);

std::string to_gains_file(const std::vector<float>& gains, const Matrix& atoms);

enum class GainsOrigin : uint8_t { kTheseAtoms, kOtherAtoms, kUnknown };
GainsOrigin gains_origin(const fs::path& path, const Matrix& atoms);

/// Refuses a file that does not hold exactly one finite number for each atom.
std::vector<float> read_gains(const fs::path& path, size_t atoms);

}  // namespace nomp::detail

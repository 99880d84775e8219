// The sizes that the kernels and the code that launches them agree on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace nomp::detail::opencl {

/// The work-items in a group of the simple kernels, of the pursuit at most, and of the sparse product.
inline constexpr size_t kGroup = 64;
inline constexpr size_t kPursuitGroup = 64;
inline constexpr size_t kSparseGroup = 512;
/// A group of a kernel that sums along rows takes so many of them.
inline constexpr size_t kSummedRows = kGroup / 8;

/// The products take rows and atoms in tiles of this many.
inline constexpr size_t kTile = 128;
/// The sparse product has bundles of so many atoms, and takes so many of a bundle's dimensions at a time.
inline constexpr size_t kBundle = 2;
inline constexpr size_t kSteps = 4;
/// It takes so many tiles at once, and its group waits for all members after so many blocks of dimensions.
inline constexpr size_t kTiles = 4;
inline constexpr size_t kBlocksTogether = 8;
/// A signal is padded with zeros to a multiple of this many values.
inline constexpr size_t kRowStep = 16;

/// The screen multiplies signals and atoms as they are. While their lengths lie between this and its inverse, no
/// product leaves the range of a float.
inline constexpr double kMostScale = 1e15;

/// A nonzero of a sparse row.
struct Entry {
  int32_t index;
  float value;
};

}  // namespace nomp::detail::opencl

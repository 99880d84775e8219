#include "nomp/opencl/program.h"

#include <fmt/core.h>

#include "nomp/classify/dense_rows.h"
#include "nomp/coding/coding_rule.h"
#include "nomp/coding/pursuit/atom_search.h"
#include "nomp/coding/pursuit/least_squares.h"
#include "nomp/network/preprocessing.h"
#include "nomp/opencl/shapes.h"

namespace nomp::detail::opencl {

std::string program_source() {
  std::string source;
  const auto define = [&](std::string_view name, auto value) {
    if constexpr (std::is_floating_point_v<decltype(value)>) {
      source += fmt::format("#define {} {:a}\n", name, value);
    } else {
      source += fmt::format("#define {} {}\n", name, static_cast<int>(value));
    }
  };
  define("GROUP", kGroup);
  define("PURSUIT_GROUP", kPursuitGroup);
  define("SPARSE_GROUP", kSparseGroup);
  define("TILE", kTile);
  define("BUNDLE", kBundle);
  define("STEPS", kSteps);
  define("TILES", kTiles);
  define("BLOCKS_TOGETHER", kBlocksTogether);
  define("MOST_SCALE", kMostScale);
  define("MOST_ROUNDS", kMostDeviceRounds);
  define("NOISE", AtomSearch::kNoise);
  define("ILL_CONDITIONED", LeastSquares::kIllConditioned);
  define("NO_CORRELATION", NonnegativeLeastSquares::kNoCorrelation);
  define("SIGNED_PURSUIT", PursuitRule::kSigned);
  define("EXACT_PURSUIT", PursuitRule::kExact);
  define("SOFT_THRESHOLD", ThresholdRule::kSoft);
  define("RELATIVE_THRESHOLD", ThresholdRule::kRelative);
  define("HARD_THRESHOLD", ThresholdRule::kHard);
  define("MIDDLE", Contrast::kMiddle);
  define("SPREAD", Contrast::kSpread);
  define("ROW_SLICE", DenseRows::kSlice);
  define("ROW_BLOCK", DenseRows::kCombinedRows);
  return source +
#include "kernels.inc"
      ;
}

}  // namespace nomp::detail::opencl

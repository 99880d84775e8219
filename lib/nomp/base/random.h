#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace nomp::detail {

/// A stream of random numbers named by (seed, purpose, index), so that no draw depends on the order of the work.
/// The distributions are written here because those of <random> differ between standard libraries.
class Random {
 public:
  Random(uint64_t seed, std::string_view purpose, uint64_t index = 0);

  uint64_t bits();
  /// Uniform in [0, limit).
  size_t below(size_t limit);
  /// Uniform in [0, 1).
  double uniform();
  double gaussian();

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (size_t size = values.size(); size > 1; --size) std::swap(values[size - 1], values[below(size)]);
  }
  std::vector<size_t> permutation(size_t size);

 private:
  uint64_t state_;
};

}  // namespace nomp::detail

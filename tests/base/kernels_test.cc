#include "nomp/linalg/kernels.h"

#include "nomp/base/buffer.h"
#include "nomp/base/text.h"
#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {

TEST_CASE("kernels: dot products agree with a plain sum, and equal rows tie exactly") {
  on_every_instruction_set([] {
    for (const size_t size : {8, 16, 24, 216}) {
      const Matrix values = random_matrix(2, size, size);
      Buffer<float> aligned(2 * size);
      std::ranges::copy(values.values(), aligned.data());
      const std::vector<const float*> rows(7, &aligned[size]);
      std::vector<float> out(rows.size());
      dot_products(aligned.data(), rows, size, out.data());
      CHECK(out[0] == doctest::Approx(slow_dot(values.row(0), values.row(1))).epsilon(1e-5));
      CHECK(std::ranges::count(out, out[0]) == 7);
    }
  });
}

TEST_CASE("kernels: one that is not built for AVX-512 runs with AVX2 there" *
          doctest::skip(instruction_sets().front() != "AVX3")) {
  // The order of a sum follows the width of the vectors, so a lesser set would show in the bits.
  constexpr size_t kSize = 608;
  const Matrix values = random_matrix(21, kSize, 1);
  Buffer<float> aligned(values.values().size());
  std::ranges::copy(values.values(), aligned.data());
  std::vector<const float*> rows;
  for (size_t r = 1; r < values.rows(); ++r) rows.push_back(&aligned[r * kSize]);
  const auto products_with = [&](std::string_view set) {
    use_instruction_set(set);
    std::vector<float> out(rows.size());
    dot_products(aligned.data(), rows, kSize, out.data());
    return out;
  };
  const std::vector<float> narrow = products_with("AVX2");
  CHECK(products_with("SSE4") != narrow);
  CHECK(products_with("AVX3") == narrow);
}

TEST_CASE("kernels: the ranked value is the one that sorting gives, ties included") {
  on_every_instruction_set([] {
    std::vector<float> scratch;
    for (const size_t size : {1, 7, 100, 3203}) {
      for (const double density : {0.0, 0.05, 1.0}) {
        const Matrix values = random_matrix(1, size, size, false, density);
        std::vector<float> sorted(values.values().begin(), values.values().end());
        std::ranges::sort(sorted, std::greater());
        for (const size_t rank : {size_t{0}, size / 10, size / 2, size - 1})
          CHECK(ranked_value(values.values(), rank, scratch) == sorted[rank]);
      }
    }
  });
}

TEST_CASE("kernels: pooling takes the positive part of either sign") {
  on_every_instruction_set([] {
    const std::vector<float> values{1, -2, 3, -4, 5, -6, 7, -8, 9, -10};
    std::vector<float> maxima(10, 3);
    std::vector<float> sums(10, 1);
    pool_positive(values, -1, maxima.data(), sums.data());
    CHECK(maxima == std::vector<float>{3, 3, 3, 4, 3, 6, 3, 8, 3, 10});
    CHECK(sums == std::vector<float>{1, 3, 1, 5, 1, 7, 1, 9, 1, 11});
  });
}

TEST_CASE("kernels: they are built for no instruction set that their tiles were not cut for") {
  for (const std::string& name : instruction_sets())
    CHECK_MENTIONS(" AVX3 AVX2 SSE4 SSSE3 NEON EMU128 SCALAR Scalar Emu128 Neon ", " " + name + " ");
#ifdef __aarch64__
  CHECK(to_lower(instruction_set()) == "neon");
#endif
}

}  // namespace nomp::detail

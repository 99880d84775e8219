#include "nomp/classify/svm_rows.h"

#include "classify/svm_problems.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

TEST_CASE("svm rows: scaling divides by the training maximum, and drops a feature never seen") {
  const Scaling scaling = SvmRows(2, 3).fill(source_of({{2, 0, 0}, {8, 0, 1}}), 0.5, UINT64_MAX);
  CHECK(scaling.apply(0, 2) == 0.5);
  CHECK(scaling.apply(1, 5) == 0);
  CHECK_MENTIONS(refusal<Error>([] { SvmRows(1, 1).fill(source_of({{1}}), 1, 7); }), "raise --memory");
}

TEST_CASE("svm rows: they score as the scaled features do, through the bias, whatever they held before") {
  SvmRows rows(30, 20);
  const Matrix weights = random_matrix(1, 21, 2);
  for (const double density : {0.9, 0.3, 1.0, 0.5}) {
    CAPTURE(density);
    const Matrix values = random_matrix(30, 20, 1, true, density);
    const Scaling scaling = rows.fill(source_of(values), 1, UINT64_MAX);
    for (size_t row = 0; row < values.rows(); ++row) {
      double expected = rows.bias_of(weights.values());
      for (uint32_t i = 0; i < 20; ++i) expected += weights(0, i) * scaling.apply(i, values(row, i));
      CHECK(score_of(rows.row(row), weights.values()) == doctest::Approx(expected).epsilon(1e-5));
      CHECK(rows.squared_length(row) == doctest::Approx(std::pow(length(rows.row(row).values), 2)));
    }
  }
}

TEST_CASE("svm rows: those that are mostly nonzero are centred") {
  const SvmRows rows = svm_rows_of({{1, 4, 2}, {2, 0, 2}});
  CHECK(std::ranges::equal(rows.row(0).values, std::vector{-0.25F, 0.5F, 0.0F, 1.0F}));
  CHECK(std::ranges::equal(rows.row(1).values, std::vector{0.25F, -0.5F, 0.0F, 1.0F}));
}

}  // namespace
}  // namespace nomp::detail

#include "nomp/network/preprocessing.h"

#include "support/checks.h"
#include "support/numbers.h"

namespace nomp::detail {

TEST_CASE("preprocessing: contrast is normalised with the variance over N − 1") {
  std::vector<float> patch{10, 20, 30};
  CHECK(Contrast{44}.normalize(patch, 1) == doctest::Approx(12));
  CHECK(largest_difference(patch, std::vector{-10.0 / 12, 0.0, 10.0 / 12}) < 1e-6);
  std::vector<float> flat{7, 7, 7};
  Contrast{0}.normalize(flat, 1);
  CHECK(flat == std::vector<float>(3));
}

TEST_CASE("preprocessing: channels' means take no part in the contrast, and come back with their weight") {
  // The means are 180 and 60, and the variance about them is 2 × (9 + 81) / 3 = 60.
  std::vector<float> patch{177, 51, 183, 69};
  Contrast{84, 0.5}.normalize(patch, 2);
  CHECK(largest_difference(patch, std::vector{0.25, -1.25, 0.75, 0.25}) < 1e-6);
  std::vector<float> flat{240, 120, 240, 120};
  Contrast{0, 0.5}.normalize(flat, 2);
  CHECK(flat == std::vector<float>{1, 0, 1, 0});
}

TEST_CASE("whitening: the ZCA matrix of two opposite samples") {
  const Whitening whitening = fit_whitening({{1, 1}, {-1, -1}}, 0.1);
  CHECK(largest_difference(whitening.matrix.values(), std::vector{1.92617, -1.23611, -1.23611, 1.92617}) < 1e-5);
}

TEST_CASE("whitening: patches come out uncorrelated, but for the direction that contrast normalisation removes") {
  constexpr size_t kSize = 5;
  Matrix patches = random_matrix(3000, kSize, 1);
  for (size_t i = 0; i < patches.rows(); ++i) patches(i, 0) += 2 + (3 * patches(i, 1));
  Matrix normalized = patches;
  Preprocessor({0}, std::nullopt).apply(normalized, 1);
  Preprocessor({0}, fit_whitening(normalized, 1e-4)).apply(patches, 1);
  for (size_t a = 0; a < kSize; ++a) {
    for (size_t b = 0; b < kSize; ++b) {
      double covariance = 0;
      for (size_t i = 0; i < patches.rows(); ++i) covariance += patches(i, a) * patches(i, b) / 3000.0;
      CHECK(std::abs(covariance - ((a == b ? 1 : 0) - (1.0 / kSize))) < 0.005);
    }
  }
}

TEST_CASE("whitening: grey stored as colour, and flat patches, are ordinary input") {
  Matrix grey(200, 12);
  const Matrix values = random_matrix(200, 4, 2);
  for (size_t i = 0; i < grey.values().size(); ++i) grey.values()[i] = values.values()[i / 3];
  // A direction without variance gets the largest gain that there is, 1 / √ε.
  const Matrix of_grey = fit_whitening(grey, 0.25).matrix;
  CHECK(of_grey(0, 0) - of_grey(0, 1) == doctest::Approx(2).epsilon(1e-4));
  CHECK(largest_difference(fit_whitening(Matrix(10, 2), 0.25).matrix.values(), std::vector{2, 0, 0, 2}) < 1e-6);
}

}  // namespace nomp::detail

// Each operation on a device against the CPU, bit for bit, over shapes that fit no tile.
#include "device/devices.h"
#include "nomp/coding/coding_rule.h"
#include "nomp/coding/pursuit/copies.h"
#include "nomp/dictionary/atoms.h"
#include "nomp/dictionary/learner.h"
#include "support/numbers.h"

namespace nomp::detail {
namespace {

constexpr std::array kPursuits{PursuitRule::kSigned, PursuitRule::kTruncating, PursuitRule::kExact};

Traffic check_codes(const Vectors& atoms, const Vectors& signals, const CodingRule& rule,
                    const Device& device = first_device()) {
  const Dictionary dictionary(atoms);
  return check_same_bits([&] { return encode_all(dictionary, *prepare_rule(dictionary, rule), signals); }, device);
}

/// Overlapping peaks, whose neighbours have cosines above 0.99.
Matrix smooth_peaks(size_t count, size_t dimension) {
  Matrix peaks(count, dimension);
  for (size_t peak = 0; peak < count; ++peak) {
    for (size_t i = 0; i < dimension; ++i) {
      const double apart = (static_cast<double>(i) / static_cast<double>(dimension)) -
                           (static_cast<double>(peak) / static_cast<double>(count));
      peaks(peak, i) = static_cast<float>(std::exp(-30 * apart * apart));
    }
  }
  return peaks;
}

TEST_CASE("device, large: a pursuit has the CPU's codes, and hands few ordinary signals back") {
  Random random(1, "shapes");
  uint64_t pursued = 0;
  uint64_t handed_back = 0;
  for (size_t trial = 0; trial < 36; ++trial) {
    const size_t dimension = 40 + random.below(200);
    const size_t count = 30 + random.below(trial % 4 == 0 ? 1100 : 200);
    const bool is_nonnegative = trial / 3 % 2 == 0;
    const Matrix dense = random_matrix(count, dimension, trial, is_nonnegative, 0.7);
    const Vectors atoms = trial / 6 % 2 == 0 ? Vectors(dense) : thin_atoms(dense, 0.2);
    const Matrix signals = random_matrix(1 + random.below(150), dimension, 100 + trial, is_nonnegative, 0.6);
    const PursuitOptions options{.rule = kPursuits[trial % 3],
                                 .sparsity = 1 + random.below(25),
                                 .residual = trial >= 24 ? 0.55 * std::sqrt(static_cast<double>(dimension)) : 0};
    INFO("trial ", trial);
    const Traffic traffic =
        check_codes(atoms, trial % 5 == 0 ? Vectors(to_sparse(signals)) : Vectors(signals), options);
    pursued += traffic.pursued;
    handed_back += traffic.handed_back;
  }
  CHECK(pursued > 1000);
  CHECK(100 * handed_back < pursued);
}

TEST_CASE("device: ties, zeros, coherent atoms and extreme scales get the CPU's codes") {
  Matrix atoms = random_matrix(150, 21, 1);
  Matrix signals = random_matrix(40, 21, 2);
  // Whole numbers make many scores equal.
  for (float& value : atoms.values()) value = std::round(value);
  for (float& value : signals.values()) value = std::round(value);
  for (size_t i = 0; i < 70; ++i) std::ranges::copy(atoms.row(i % 3), atoms.row(149 - i).begin());
  std::ranges::fill(atoms.row(5), 0.0F);
  std::ranges::fill(signals.row(0), 0.0F);
  std::ranges::copy(atoms.row(1), signals.row(1).begin());
  for (float& value : signals.row(2)) value *= 1e30F;
  for (float& value : signals.row(3)) value *= 1e-38F;
  const Matrix peaks = smooth_peaks(33, 50);
  Matrix mixtures;
  Dictionary(transposed(Vectors(peaks))).correlate(random_matrix(20, 33, 3, true, 0.2), mixtures);

  for (const PursuitRule rule : kPursuits) {
    for (const size_t sparsity : {1, 6, 30}) {
      INFO("rule ", static_cast<int>(rule), ", sparsity ", sparsity);
      const PursuitOptions options{rule, sparsity};
      CHECK(check_codes(Vectors(atoms), Vectors(signals), options).handed_back >= 2);
      check_codes(Vectors(to_sparse(atoms)), Vectors(signals), options);
      check_codes(Vectors(peaks), Vectors(mixtures), options);
      check_codes(Vectors(random_matrix(3, 2, 4)), Vectors(random_matrix(9, 2, 5)), options);
    }
  }
}

TEST_CASE("device, large: sparse atoms in several bands and blocks keep their bits in bundles") {
  for (const double density : {0.003, 0.1}) {
    const Vectors atoms(to_sparse(random_matrix(2101, 301, 1, false, density)));
    check_codes(atoms, Vectors(random_matrix(131, 301, 2)), ThresholdOptions{ThresholdRule::kSoft, 0});
  }
}

TEST_CASE("device, large: a residual that needs more atoms than a device has room for is reached on the CPU") {
  const Vectors atoms(random_matrix(300, 100, 1));
  const PursuitOptions options{.rule = PursuitRule::kSigned, .sparsity = SIZE_MAX, .residual = 0.1};
  CHECK(check_codes(atoms, Vectors(random_matrix(3, 100, 2)), options).handed_back == 3);
  CHECK(check_codes(atoms, Vectors(random_matrix(3, 100, 2)), PursuitOptions{PursuitRule::kSigned, 64}).handed_back ==
        0);
}

TEST_CASE("device: the thresholds have the CPU's codes") {
  const Matrix dense = random_matrix(131, 101, 1);
  for (const ThresholdRule rule :
       {ThresholdRule::kSoft, ThresholdRule::kNonnegative, ThresholdRule::kRelative, ThresholdRule::kHard}) {
    for (const Vectors& atoms : {Vectors(dense), thin_atoms(dense, 0.3)})
      check_codes(atoms, Vectors(random_matrix(130, 101, 2, false, 0.5)), ThresholdOptions{rule, 0.37});
  }
}

TEST_CASE("device, large: coding is cut to fit the memory, and tables that cannot fit leave it to the CPU") {
  const PursuitOptions options{PursuitRule::kExact, 3};
  const Vectors signals(random_matrix(1500, 30, 2));
  CHECK(check_codes(Vectors(random_matrix(500, 30, 1)), signals, options, small_device()).waits > 10);
  // Each of these needs a fifth of the resident memory, so earlier ones have to make room.
  for (uint64_t seed = 0; seed < 7; ++seed)
    check_codes(Vectors(random_matrix(520, 9, seed)), Vectors(random_matrix(5, 9, 9)), options, small_device());

  const Dictionary large{Vectors(random_matrix(1300, 30, 1))};
  CHECK(small_device().prepare_encoder(large, options) == nullptr);
  const auto encode = [&] { return encode_all(large, *prepare_rule(large, options), signals); };
  CHECK((computed_on(&small_device(), encode) == computed_on(nullptr, encode)));
}

TEST_CASE("device: learners that code by a pursuit learn the CPU's atoms") {
  const Matrix signals = random_matrix(300, 23, 1, true, 0.5);
  for (const std::string method : {"kmeans", "unit-kmeans", "gaussian-kmeans", "ksvd"}) {
    INFO(method);
    const bool is_sparse = method == "kmeans";
    const Chosen<Learner> learner = choose_learner(
        {.method = method, .atoms = 37, .rounds = 2, .nonnegative = is_sparse, .density = is_sparse ? 0.4 : 1});
    CHECK(learner->has_kernel());
    check_same_bits([&] {
      const Learned learned = fit_dictionary(learner, is_sparse ? Vectors(to_sparse(signals)) : Vectors(signals));
      return std::pair(learned.atoms, learned.objective);
    });
  }
}

}  // namespace
}  // namespace nomp::detail

// nomp encode and nomp learn.
#include <cmath>

#include "nomp/base/npy.h"
#include "nomp/base/npz.h"
#include "nomp/base/random.h"
#include "nomp/base/text.h"
#include "support/checks.h"
#include "support/sandbox.h"

namespace nomp::detail {
namespace {

struct Arrays : Sandbox {
  Arrays() {
    save("D.npy", {{0, 1, 0}, {2 / 3.F, 2 / 3.F, 1 / 3.F}, {2 / 3.F, 1 / 3.F, 2 / 3.F}});
    save("X.npy", {{1, 3, 2}, {0, 0, 0}});
  }

  void save(const std::string& name, const Matrix& matrix) const {
    NpyWriter writer(path() / name, matrix.rows(), matrix.cols());
    writer.append(matrix);
    writer.commit();
  }
  Matrix load(const std::string& name) const { return read_npy(path() / name); }
  Finished encode(const std::string& flags) const {
    return nomp(split("encode --dictionary D.npy --signals X.npy " + flags, ' '));
  }
  Finished learn(const std::string& flags) const { return nomp(split("learn --signals X.npy " + flags, ' ')); }

  void check_codes(const std::vector<double>& expected) const {
    const Matrix codes = load("Z.npy");
    REQUIRE(codes.values().size() == expected.size());
    for (size_t i = 0; i < expected.size(); ++i) CHECK(codes.values()[i] == doctest::Approx(expected[i]).epsilon(1e-4));
  }
  void check_refused(const Finished& finished, const std::string& reason) const {
    CHECK(finished.status == 2);
    CHECK_MENTIONS(finished.err, reason);
    CHECK(list_folder(path()).size() == 2);
  }
};

TEST_CASE_FIXTURE(Arrays, "encode: truncation leaves a larger residual than --exact, and says so") {
  CHECK_MENTIONS(encode("--encoder nomp --sparsity 3 --exact --out Z.npy").out,
                 "mean relative residual 0.0945, mean nonzeros 1.00");
  check_codes({2.25, 0, 2.25, 0, 0, 0});
  CHECK_MENTIONS(encode("--encoder NOMP --sparsity 3 --out Z.npy").out, "mean relative residual 0.4009");
  check_codes({3.5, 0, 4.5, 0, 0, 0});
}

TEST_CASE_FIXTURE(Arrays, "encode: an .npz holds the same codes as the .npy") {
  REQUIRE(encode("--sparsity 3 --out Z.npy").status == 0);
  REQUIRE(encode("--sparsity 3 --out Z.npz").status == 0);
  const Matrix dense = load("Z.npy");
  SparseMatrix codes{.cols = dense.cols()};
  for (size_t row = 0; row < dense.rows(); ++row) codes.append(dense.row(row));
  CsrWriter expected(path() / "expected.npz", codes.cols);
  expected.append(codes);
  expected.commit();
  CHECK(read("Z.npz") == read("expected.npz"));
}

TEST_CASE_FIXTURE(Arrays, "encode: signs are split only under --split") {
  save("D.npy", {{1, 0}, {0, 1}});
  save("X.npy", {{-2}});
  check_refused(encode("--sparsity 1 --out Z.npy"), "must be equally long");
  CHECK(encode("--sparsity 1 --split --out Z.npy").status == 0);
  check_codes({0, 2});
}

TEST_CASE_FIXTURE(Arrays, "encode: bad input is named, and nothing is written") {
  check_refused(encode("--sparsity 5 --out Z.npy"),
                "sparsity is 5, but must be between 1 and the dictionary's 3 atoms");
  check_refused(encode("--sparsity 2 --out X.npy"), "would overwrite an input");
  check_refused(encode("--sparsity 2 --out Z.csv"), "must end in .npy or .npz");
  check_refused(encode("--encoder threshold --sparsity 2 --out Z.npy"), "takes no sparsity");
  save("X.npy", {{1, 3, 2}, {0, NAN, 0}});
  check_refused(encode("--sparsity 2 --out Z.npz"), "X.npy: row 1, column 1 (counted from 0) is NaN");
  save("D.npy", {{1, 0}, {0, 1}, {1, 1}});
  check_refused(encode("--sparsity 2 --out Z.npy"), "transpose");
}

TEST_CASE_FIXTURE(Arrays, "learn: a seed decides the atoms, and encode takes them") {
  Matrix signals(300, 6);
  Random random(1, "signals");
  for (float& value : signals.values()) value = static_cast<float>(random.gaussian());
  save("X.npy", signals);
  check_refused(learn("--atoms 301 --out new.npy"), "only 300 are distinct");
  check_refused(learn("--atoms 8 --method kmens --out new.npy"), "Did you mean kmeans?");

  REQUIRE(learn("--atoms 8 --split --threads 1 --out D.npy").status == 0);
  REQUIRE(learn("--atoms 8 --split --threads 2 --out same.npy").status == 0);
  REQUIRE(learn("--atoms 8 --split --seed 2 --out other.npy").status == 0);
  const Matrix atoms = load("D.npy");
  CHECK(atoms == load("same.npy"));
  CHECK(atoms != load("other.npy"));
  CHECK(atoms.cols() == 12);
  for (const float value : atoms.values()) CHECK(value >= 0);
  CHECK_MENTIONS(encode("--split --sparsity 2 --out Z.npy").out, "300 codes over 8 atoms");
}

}  // namespace
}  // namespace nomp::detail

// A pin at full size takes hours to check by running it, so nothing else notices one that a new record has outdated.
#include "harness/results/check.h"
#include "harness/spec/tabulate.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

TEST_CASE("results: the paper's records pass the pins in its specs") {
  const fs::path source = NOMP_SOURCE;
  size_t checked = 0;
  for (const auto& file : fs::directory_iterator(source / "experiments/paper")) {
    CAPTURE(file.path());
    const Study study = tabulate(read_spec(file.path()), {}).study;
    const Results results = load_results(source / "results" / study.name);
    REQUIRE(results.cells.size() == study.cells.size());
    for (size_t cell = 0; cell < study.cells.size(); ++cell) {
      if (!results.cells[cell].record) continue;
      const PinCheck check = check_pins(study, results, {cell});
      for (const std::string& failure : check.failures) FAIL_CHECK(failure);
      checked += check.checked;
    }
  }
  CHECK(checked > 100);
}

}  // namespace
}  // namespace nomp::detail

#include "nomp/base/parallel.h"

#include <numeric>
#include <thread>
#include <vector>

#include "nomp/base/in_order.h"
#include "nomp/base/machine.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

TEST_CASE("parallel: a loop that a failure beside it has cut short does not return") {
  constexpr size_t kSteps = 20000;
  std::atomic<size_t> steps = 0;
  std::atomic<bool> has_returned = false;
  const auto work = [&](size_t task) {
    if (task == 0) {
      for (const double start = now(); steps == 0 && now() < start + 60;) std::this_thread::yield();
      throw Error("the first failure");
    }
    parallel_for(kSteps, [&](size_t) {
      ++steps;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    });
    has_returned = true;
  };
  CHECK(refusal<Error>([&] { with_threads(2, [&] { parallel_for(2, work); }); }) == "the first failure");
  CHECK(steps > 0);
  CHECK((!has_returned || steps == kSteps));
}

TEST_CASE("parallel: blocks end in order, and the earliest failure is the one that counts") {
  std::vector<size_t> ended;
  const auto begin = [&](size_t first, size_t count) -> InOrder {
    // Later blocks finish sooner.
    std::this_thread::sleep_for(std::chrono::milliseconds(12 - (first % 12)));
    if (first >= 30) throw Error(std::to_string(first));
    return [&, first, count] {
      for (size_t i = first; i < first + count; ++i) ended.push_back(i);
    };
  };
  with_threads(4, [&] { parallel_in_order(29, 3, 4, begin); });
  std::vector<size_t> expected(29);
  std::iota(expected.begin(), expected.end(), size_t{0});
  CHECK(ended == expected);
  CHECK(refusal<Error>([&] { with_threads(4, [&] { parallel_in_order(60, 3, 4, begin); }); }) == "30");
}

}  // namespace
}  // namespace nomp::detail

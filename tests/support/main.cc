#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <fmt/core.h>

namespace {

/// Names the tests that cannot run here, and ends the output with one plain line that CI systems can count.
class Totals final : public doctest::IReporter {
 public:
  explicit Totals(const doctest::ContextOptions& /*options*/) {}

  void test_run_end(const doctest::TestRunStats& stats) override {
    line = fmt::format("{} passed, {} failed\n", stats.numTestCasesPassingFilters - stats.numTestCasesFailed,
                       stats.numTestCasesFailed);
  }
  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_case_start(const doctest::TestCaseData& /*test*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
  void test_case_skipped(const doctest::TestCaseData& test) override {
    // doctest also calls this for the tests that a filter leaves out.
    if (test.m_skip) fmt::print("skipped on this machine or build: {}\n", test.m_name);
  }

  static inline std::string line;
};

REGISTER_LISTENER("totals", 1, Totals);

}  // namespace

int main(int argc, char** argv) {
  const int status = doctest::Context(argc, argv).run();
  fmt::print("{}", Totals::line);
  return status;
}

#include "testing/case_guard.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include <doctest/doctest.h>

#include <eddy/detail/thread.hpp>

#include "support/deadline.hpp"
#include "support/resources.hpp"

namespace eddy::testing {
namespace {

unsigned secondsPerCase() {
    // It is set for cases that build or run a whole course.
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
    const char* seconds = std::getenv("CASE_SECONDS");
    return seconds != nullptr ? static_cast<unsigned>(std::stoul(seconds)) : 240;
}

class CaseGuard final : public doctest::IReporter {
public:
    explicit CaseGuard(const doctest::ContextOptions& /*options*/) {}

    void test_case_start(const doctest::TestCaseData& test) override {
        name_ = test.m_name;
        descriptors_ = support::openDescriptors();
        ::alarm(secondsPerCase());  // the last resort for a deadlock: SIGALRM ends the process
    }

    void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
        ::alarm(0);
        if (stats.testCaseSuccess && leftDescriptors()) {
            std::printf("FAILED: \"%s\" left a descriptor open\n", name_);
            std::fflush(stdout);
            std::_Exit(EXIT_FAILURE);
        }
    }

    void report_query(const doctest::QueryData& /*query*/) override {}
    void test_run_start() override {}
    void test_run_end(const doctest::TestRunStats& /*stats*/) override {}
    void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
    void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
    void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
    void subcase_end() override {}
    void log_assert(const doctest::AssertData& /*assertion*/) override {}
    void log_message(const doctest::MessageData& /*message*/) override {}
    void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}

private:
    /// The resolver's threads are not joined, so one may keep a stopped loop for a moment longer.
    bool leftDescriptors() const {
        const TimePoint deadline = support::now() + support::kPatience;
        while (support::openDescriptors() > descriptors_ && detail::runningThreads > 0 &&
               support::now() < deadline) {
            std::this_thread::yield();
        }
        return support::openDescriptors() > descriptors_;
    }

    const char* name_ = "";
    std::size_t descriptors_ = 0;
};

}  // namespace

void installCaseGuard() {
    doctest::registerReporter<CaseGuard>("case-guard", 1, /*isReporter=*/false);
}

}  // namespace eddy::testing

// The main function of a lab's tests. With --reporters=lab it stops at the first failure, and
// prints the "@@" lines that the coach and the grader read.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <span>
#include <sstream>

#define DOCTEST_CONFIG_IMPLEMENT
#define DOCTEST_CONFIG_NO_POSIX_SIGNALS  // the address sanitizer tells more about a crash
#include <doctest/doctest.h>

#include "support/resources.hpp"
#include "testing/case_guard.hpp"

namespace {

std::array<char, 32> token{};

/// It runs before the learner's static initializers, and after the wrong versions have read theirs.
[[gnu::constructor(102)]] void takeNotes() {
    ::unlink("fault");
    const int file = ::open("token", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (::read(file, token.data(), token.size() - 1) > 0) {
            ::unlink("token");
        }
        ::close(file);
    }
}

std::string findingsOf(const doctest::AssertData& check) {
    const std::string source = check.m_expr;
    const std::string values = check.m_decomp.c_str();
    if (check.m_threw || (check.m_at & doctest::assertType::is_normal) == 0) {
        return "Expected: " + std::string{doctest::assertString(check.m_at)} + "(" + source +
               ")\nHappened: " +
               (check.m_threw ? std::string{"it threw "} + check.m_exception.c_str()
                              : "nothing was thrown");
    }
    const bool negated = (check.m_at & doctest::assertType::is_false) != 0;
    if (const std::size_t at = values.find(" == "); at != std::string::npos && !negated) {
        return "Expected: " + values.substr(at + 4) + "\nHappened: " + values.substr(0, at);
    }
    return "Expected: " + source + (negated ? " is false" : " is true") + "\nHappened: " +
           (values == "true" || values == "false" ? "it was " + values : "it came to " + values);
}

class LabReporter final : public doctest::IReporter {
public:
    explicit LabReporter(const doctest::ContextOptions& /*options*/) {}

    void test_case_start(const doctest::TestCaseData& test) override {
        ++cases_;
        std::cout << "\n@@case " << test.m_line << " " << test.m_file << " " << test.m_name << "\n"
                  << std::flush;
    }

    void log_assert(const doctest::AssertData& check) override {
        if (check.m_failed) {
            fail(check.m_file, check.m_line, findingsOf(check));
        }
    }

    void log_message(const doctest::MessageData& message) override {
        if ((message.m_severity & doctest::assertType::is_warn) == 0) {
            fail(message.m_file, message.m_line,
                 std::string{"Happened: "} + message.m_string.c_str());
        }
    }

    void test_case_exception(const doctest::TestCaseException& error) override {
        fail("-", 0,
             std::string{"Expected: the test runs to its end\nHappened: it threw: "} +
                 error.error_string.c_str());
    }

    void test_run_end(const doctest::TestRunStats& stats) override {
        if (cases_ > 0 && stats.numTestCasesFailed == 0) {
            std::cout << "\n@@passed " << token.data() << "\n" << std::flush;
        }
    }

    void report_query(const doctest::QueryData& query) override {
        for (const doctest::TestCaseData* test : std::span{query.data, query.num_data}) {
            std::cout << "\n@@test\t" << test->m_file << "\t" << test->m_test_suite << "\t"
                      << test->m_name << "\n";
        }
    }

    void test_run_start() override {}
    void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
    void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
    void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
    void subcase_end() override {}
    void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}

private:
    /// Ends at once: with wrong code under it, the test's clean-up may well hang.
    [[noreturn]] static void fail(const char* file, int line, const std::string& findings) {
        std::stringstream text;
        text << findings;
        for (int i = 0; i < get_num_active_contexts(); ++i) {
            get_active_contexts()[i]->stringify(&(text << "\nNote: "));
        }
        for (int i = 0; i < get_num_stringified_contexts(); ++i) {
            text << "\nNote: " << get_stringified_contexts()[i];
        }
        std::string report = "\n@@failed " + std::to_string(line) + " " + file + "\n";
        for (std::string each; std::getline(text, each);) {
            report.append("@@found ").append(each).append("\n");
        }
        std::cout << report << std::flush;
        std::_Exit(EXIT_FAILURE);
    }

    int cases_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    eddy::support::raiseDescriptorLimit();
    eddy::testing::installCaseGuard();
    doctest::registerReporter<LabReporter>("lab", 1, /*isReporter=*/true);
    doctest::Context context{argc, argv};
    if (argc == 1 && std::string_view{argv[0]}.ends_with("lab-tests")) {
        context.addFilter("test-suite",
                          "?*");  // a test in no suite is of our design, and not a task's
    }
    return context.run();
}

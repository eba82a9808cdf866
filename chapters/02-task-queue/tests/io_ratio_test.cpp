#include <eddy/detail/io_ratio.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

std::string budgetFor(int ratio, Duration ioTime) {
    const TaskBudget budget = IoRatio{ratio}.taskBudget(ioTime);
    // To the nearest 10 ns, since floating point may be 1 ns short.
    return budget ? std::to_string((budget->count() + 5) / 10 * 10) + " ns" : "no limit";
}

TEST_SUITE_BEGIN("budget");

TEST_CASE("the budget leaves I/O its share of the pass") {
    CHECK(budgetFor(50, 900ns) == "900 ns");
    CHECK(budgetFor(10, 900ns) == "8100 ns");
    CHECK(budgetFor(1, 900ns) == "89100 ns");
}

TEST_CASE("a ratio above 50 still leaves the tasks some time") {
    CHECK(budgetFor(90, 900ns) == "100 ns");
    CHECK(budgetFor(75, 900ns) == "300 ns");
}

TEST_CASE("a pass with no I/O has a budget of zero, which is a limit") {
    CHECK(budgetFor(50, 0ns) == "0 ns");
}

TEST_CASE("ioRatio 100 lifts the limit") {
    CHECK(budgetFor(100, 900ns) == "no limit");
    CHECK(budgetFor(100, 0ns) == "no limit");
}

TEST_SUITE_END();

TEST_CASE("a ratio outside 1 to 100 is refused") {
    CHECK(errorFrom([] { IoRatio{0}.percent(); }) ==
          "invalid_argument: ioRatio must be from 1 to 100, not 0");
    CHECK_THROWS_AS(IoRatio{101}, std::invalid_argument);
}

}  // namespace
}  // namespace eddy::testing

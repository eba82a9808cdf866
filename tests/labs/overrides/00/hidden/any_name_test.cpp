#include <eddy/greeting.hpp>

#include "testing/test.hpp"

TEST_CASE("any name is greeted" * doctest::test_suite("greeting")) {
    CHECK(eddy::ch00::greeting("stranger") == "Hello, stranger!\n");
}

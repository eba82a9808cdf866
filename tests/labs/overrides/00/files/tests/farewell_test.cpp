#include <eddy/farewell.hpp>

#include "testing/test.hpp"

TEST_CASE("a farewell has the name in it" * doctest::test_suite("farewell")) {
    CHECK(eddy::ch00::farewell("Eddy") == "Goodbye, Eddy!\n");
}

// The main function of every test binary.

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "support/resources.hpp"
#include "testing/case_guard.hpp"

int main(int argc, char** argv) {
    eddy::support::raiseDescriptorLimit();
    eddy::testing::installCaseGuard();
    return doctest::Context{argc, argv}.run();
}

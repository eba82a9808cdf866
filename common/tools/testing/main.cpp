// The main function of every test binary.

#include <array>
#include <cstddef>

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "support/resources.hpp"
#include "testing/case_guard.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers' name
extern "C" [[gnu::weak]] void __sanitizer_symbolize_pc(void*, const char*, char*, std::size_t);

namespace {

/// To match a suppression, a sanitizer starts a helper and keeps pipes to it. That must happen
/// before any case counts its descriptors.
void startSymbolizer() {
    if (__sanitizer_symbolize_pc != nullptr) {
        std::array<char, 64> name{};
        __sanitizer_symbolize_pc(__builtin_return_address(0), "%f", name.data(), name.size());
    }
}

}  // namespace

int main(int argc, char** argv) {
    startSymbolizer();
    eddy::support::raiseDescriptorLimit();
    eddy::testing::installCaseGuard();
    return doctest::Context{argc, argv}.run();
}

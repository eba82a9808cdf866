#include <eddy/detail/adaptive_size.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// The guess after each sample, from `initial` and within 64 to 65,536.
std::string guessesAfter(std::size_t initial, std::initializer_list<std::size_t> samples) {
    AdaptiveSize size{RecvByteBufAllocator::adaptive(64, initial, 65536)};
    std::string guesses;
    for (const std::size_t sample : samples) {
        size.record(sample);
        guesses += (guesses.empty() ? "" : " ") + std::to_string(size.guess());
    }
    return guesses;
}

TEST_CASE("a full buffer moves the guess up four rungs, as far as the maximum") {
    CHECK(guessesAfter(64, {64, 128}) == "128 192");
    CHECK(guessesAfter(2048, {2048, 32768, 65536}) == "32768 65536 65536");
}

TEST_CASE("it takes two small samples to move down one rung, as far as the minimum") {
    CHECK(guessesAfter(1024, {512, 512, 1, 1}) == "1024 512 512 496");
    CHECK(guessesAfter(80, {1, 1, 1, 1}) == "80 64 64 64");
}

TEST_CASE("a sample in between leaves the first small one standing, and a large one clears it") {
    CHECK(guessesAfter(1024, {1, 600, 1}) == "1024 1024 512");
    CHECK(guessesAfter(1024, {1, 1024, 1}) == "1024 16384 16384");
}

TEST_CASE("sizes that make no sense are refused") {
    CHECK_THROWS_AS(RecvByteBufAllocator::fixed(0), std::invalid_argument);
    CHECK_THROWS_AS(RecvByteBufAllocator::adaptive(64, 32, 128), std::invalid_argument);
}

}  // namespace
}  // namespace eddy::testing

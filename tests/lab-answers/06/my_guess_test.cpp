#include <eddy/detail/adaptive_size.hpp>
#include <eddy/read_options.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

struct MyGuessFixture {
    /// Sets the limits, as `setOption` on a channel would.
    void limit(std::size_t minimum, std::size_t initial, std::size_t maximum) {
        OptionRequest request{option::kRcvBufAllocator,
                              RecvByteBufAllocator::adaptive(minimum, initial, maximum)};
        size.serve(request);
    }

    /// Records each sample, and returns the guess.
    std::size_t after(std::initializer_list<std::size_t> samples) {
        for (const std::size_t sample : samples) {
            size.record(sample);
        }
        return size.guess();
    }

    AdaptiveSize size;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyGuessFixture,
                  "a sample that equals the guess is large, across the ladder's bend") {
    limit(64, 480, 65536);
    CHECK(after({480}) == 2048);
}

TEST_CASE_FIXTURE(MyGuessFixture, "every second sample that fits the rung below is a step down") {
    limit(64, 1024, 65536);
    CHECK(after({512, 512}) == 512);
    CHECK(after({1}) == 512);
    CHECK(after({1}) == 496);
}

TEST_CASE_FIXTURE(MyGuessFixture, "a sample in between forgets nothing, and a large one does") {
    limit(64, 1024, 1024);
    CHECK(after({1, 1024, 1}) == 1024);
    CHECK(after({600, 1}) == 512);
}

TEST_CASE_FIXTURE(MyGuessFixture, "limits that are no rungs hold, and the next step is to a rung") {
    limit(100, 110, 3000);
    CHECK(after({1, 1}) == 100);
    CHECK(after({100}) == 160);
    limit(100, 2048, 3000);
    CHECK(after({2048}) == 3000);
    CHECK(after({1, 1}) == 2048);
}

TEST_CASE_FIXTURE(MyGuessFixture, "new limits start afresh") {
    after({1});
    limit(64, 1024, 65536);
    CHECK(after({1}) == 1024);
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing

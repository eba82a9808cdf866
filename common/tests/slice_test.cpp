#include <atomic>
#include <thread>

#include "testing/counting_allocator.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

static_assert(sizeof(ByteBuf) <= 32, "a Message must hold one without allocating");

TEST_CASE("a slice has the same bytes, and positions of its own") {
    ByteBuf whole = ByteBuf::copyOf("-hello world");
    whole.skipBytes(1);
    ByteBuf word = whole.slice(6, 5);
    CHECK((word.view().data() == whole.view().data() + 6));
    word.skipBytes(1);
    CHECK(word.slice(1, 2).toString() == "rl");
    CHECK(word.toString() == "orld");
    CHECK(whole.slice().toString() == "hello world");
}

TEST_CASE("a slice must lie within the readable bytes") {
    ByteBuf whole;
    CHECK_FALSE(whole.slice().isReadable());
    whole.writeBytes("abc");
    CHECK_FALSE(whole.slice(3, 0).isReadable());
    CHECK_THROWS_AS(whole.slice(1, 3), std::out_of_range);
    CHECK_THROWS_AS(whole.slice(SIZE_MAX, 2), std::out_of_range);
}

TEST_CASE("changing a buffer or its slice never changes the other") {
    ByteBuf whole;
    whole.writeBytes("abcd");
    ByteBuf appended = whole.slice(0, 2);
    ByteBuf overwritten = whole.slice();
    ByteBuf untouched = whole.slice();
    CHECK(untouched.writable().empty());

    appended.writeBytes("!");
    overwritten.setU8(0, '?');
    whole.writeBytes("e").setU8(1, '#');
    CHECK(appended.toString() == "ab!");
    CHECK(overwritten.toString() == "?bcd");
    CHECK(untouched.toString() == "abcd");
    CHECK(whole.toString() == "a#cde");
}

TEST_CASE("the last user of shared bytes changes them in place") {
    ByteBuf last = ByteBuf::copyOf("abc").slice(1, 2);
    const char* before = last.view().data();
    CHECK(last.setU8(0, '!').toString() == "!c");
    CHECK((last.view().data() == before));
}

TEST_CASE("10,000 slices hold one copy, which goes back to its allocator with the last") {
    CountingAllocator allocator;
    ByteBuf whole = ByteBuf::copyOf(pattern(1000), allocator);
    std::vector<ByteBuf> slices(10'000);
    std::ranges::generate(slices, [&] { return whole.slice(10, 500); });
    const ByteBuf empty = whole.slice(0, 0);
    whole = {};
    slices.resize(1);
    CHECK(allocator.bytesOut == 1000);

    const ByteBuf copy = slices[0].copy();
    slices.clear();
    CHECK_MESSAGE(allocator.bytesOut == 500, "a copy has the real allocator, and shares nothing");
    CHECK(copy.toString() == pattern(1000).substr(10, 500));
}

TEST_CASE("slices can be sliced, changed and freed on several threads at once") {
    CountingAllocator allocator;
    std::atomic<int> wrong = 0;
    const auto use = [&](ByteBuf mine) {
        for (int round = 0; round < 1000; ++round) {
            wrong += mine.slice().setU8(0, '!').view() != "!bc" || mine.view() != "abc" ? 1 : 0;
        }
        mine.setU8(0, '?');
    };
    {
        std::array<std::jthread, 4> threads;
        ByteBuf whole = ByteBuf::copyOf("abc", allocator);
        std::ranges::generate(threads, [&] { return std::jthread{use, whole.slice()}; });
    }
    CHECK(wrong == 0);
    CHECK(allocator.bytesOut == 0);
}

}  // namespace
}  // namespace eddy::testing

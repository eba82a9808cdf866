#include "testing/test.hpp"

namespace eddy::testing {
namespace {

ByteBuf pooled(std::size_t size) {
    return PooledByteBufAllocator::instance().buffer(size);
}

/// Runs `work` on a new thread, and returns what that thread's pool then holds.
std::size_t cachedAfter(const std::function<void()>& work) {
    return std::async(std::launch::async,
                      [&work] {
                          work();
                          return PooledByteBufAllocator::cachedBytes();
                      })
        .get();
}

TEST_SUITE_BEGIN("pool");

TEST_CASE("a freed block serves the next buffer of its size class") {
    const std::size_t cached = cachedAfter([] {
        const char* first = pooled(600).writable().data();
        ByteBuf second = pooled(1024);
        second.writeBytes(pattern(1024));  // the whole block must be there
        CHECK(second.view().data() == static_cast<const void*>(first));
        CHECK(PooledByteBufAllocator::cachedBytes() == 0);
    });
    CHECK(cached == 1024);
}

TEST_CASE("a buffer may be freed on another thread, whose pool it then joins") {
    ByteBuf traveller;
    CHECK(cachedAfter([&] { traveller = pooled(2048); }) == 0);
    CHECK(cachedAfter([&] { traveller = {}; }) == 2048);
}

TEST_CASE("a thread keeps a bounded number of blocks, and no very large one") {
    const auto freeMany = [](std::size_t size, std::size_t count) {
        return cachedAfter([=] {
            std::vector<ByteBuf> buffers(count);
            std::ranges::generate(buffers, [size] { return pooled(size); });
        });
    };
    CHECK(freeMany(64, 1000) == 256 * 64);
    CHECK(freeMany(64 * kKiB, 100) == kMiB);
    CHECK(freeMany((64 * kKiB) + 1, 2) == 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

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

TEST_CASE("a buffer has the least block that holds it, and blocks of one class serve no other") {
    const std::vector<std::pair<std::size_t, std::size_t>> blocks{
        {1, 64}, {64, 64}, {65, 128}, {4096, 4096}, {4097, 8192}, {65536, 65536}};
    for (const auto& sizes : blocks) {
        CHECK(cachedAfter([&sizes] { pooled(sizes.first).writeBytes(pattern(sizes.first)); }) ==
              sizes.second);
    }
    CHECK(cachedAfter([] {
              pooled(256);
              pooled(100);
              pooled(300).writeBytes(pattern(300));
          }) == 256 + 128 + 512);
}

TEST_CASE("buffers that are alive together share no memory") {
    cachedAfter([] {
        for (int round = 0; round < 3; ++round) {
            std::vector<ByteBuf> buffers;
            for (std::size_t i = 0; i < 5; ++i) {
                buffers.emplace_back(pooled(64)).writeBytes(pattern(64, i));
            }
            for (std::size_t i = 0; i < 5; ++i) {
                CHECK((buffers[i].view() == pattern(64, i)));
            }
        }
    });
}

TEST_CASE("the block that was freed last is used first") {
    cachedAfter([] {
        ByteBuf first = pooled(64);
        ByteBuf last = pooled(64);
        const void* block = last.writable().data();
        first = {};
        last = {};
        CHECK(static_cast<const void*>(pooled(64).writable().data()) == block);
    });
}

TEST_CASE("a thread that ends gives its blocks back, and keeps none that it frees later still") {
    /// Made before the thread's first buffer, so it is destroyed after whatever the pool has made.
    struct Latecomer {
        ~Latecomer() {
            buffer = {};
            pooled(64);
            *cached = PooledByteBufAllocator::cachedBytes();
        }
        std::size_t* cached;
        ByteBuf buffer;
    };
    std::size_t cached = 1;
    std::thread{[&cached] {
        thread_local Latecomer late{&cached, {}};
        late.buffer = pooled(512);
        pooled(1024);
    }}.join();
    CHECK(cached == 0);
}

TEST_CASE("a thread that has only freed another's buffer gives that back too") {
    struct Witness {
        ~Witness() { *cached = PooledByteBufAllocator::cachedBytes(); }
        std::size_t* cached;
    };
    std::size_t cached = 1;
    ByteBuf foreign = pooled(512);
    std::thread{[&] {
        thread_local const Witness witness{&cached};
        foreign = {};
    }}.join();
    CHECK(cached == 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

// What only a transport that lends its buffers to the kernel can show.

#include "../conformance/replay.hpp"
#include "echo_pipeline.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

/// Notes each buffer that is freed.
struct NotingAllocator final : ByteBufAllocator {
    explicit NotingAllocator(Journal& notes) : journal{&notes} {}

    char* allocate(std::size_t size) override { return static_cast<char*>(::operator new(size)); }

    void deallocate(char* memory, std::size_t size) noexcept override {
        std::fill_n(memory, size, '?');
        ::operator delete(memory);
        journal->add("buffer freed");
    }

    Journal* journal;
};

struct LateClose : Replay {
    LateClose() {
        serve(server([](ChannelPipeline&) {}));
        trace.take();
    }

    /// In one task: lends "lent" to the kernel, and calls `end`.
    void lendAnd(const std::function<void()>& end) {
        runOn(worker.next(), [&] {
            child->writeAndFlush(ByteBuf::copyOf("lent", allocator));
            watch("closeFuture", child->closeFuture());
            end();
            trace.add("test returned");
        });
        CHECK(peer().receive(4) == "lent");
        CHECK(endingSeenBy(peer()) == "a reset");  // the close could not know that it would go
        trace.await("closeFuture");
    }

    NotingAllocator allocator{trace};
    const Lines inOrder{"worker-0 test returned", "worker-0 buffer freed",
                        "worker-0 closeFuture success"};
};

TEST_CASE_FIXTURE(LateClose, "a close frees no buffer that the kernel still has") {
    lendAnd([this] { child->close(); });
    CHECK(trace.take() == inOrder);
}

TEST_CASE_FIXTURE(LateClose, "a loop that shuts down waits until it has its buffers back") {
    lendAnd([this] { worker.shutdownGracefully(0s); });
    CHECK(outcomeOf(worker.terminationFuture()) == "success");
    CHECK(trace.take() == inOrder);
}

TEST_CASE_FIXTURE(Replay, "chapter 07's handlers echo 8 MiB, and close after the last byte") {
    serve(server([](ChannelPipeline& pipeline) { ch07::addEcho(pipeline.channel()); }), 16384);
    const std::string bytes = pattern(8 * kMiB);
    auto sender = std::async(std::launch::async, [&] {
        peer().send(bytes);
        peer().shutdownOutput();
    });
    CHECK((peer().receiveAll() == bytes));
    sender.get();
}

TEST_CASE_FIXTURE(Replay, "a graceful close delivers the whole reply") {
    serve(server([](ChannelPipeline&) {}), 16384);
    const std::string bytes = pattern(4 * kMiB);
    child->write(bytesOf(bytes));
    const ChannelFuture closed = closeGracefully(*child, 1h);
    CHECK((peer().receiveAll() == bytes));
    peer().close();
    CHECK(outcomeOf(closed) == "success");
}

}  // namespace
}  // namespace eddy::testing

#include "offload_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(OffloadFixture,
                  "what an offloaded handler throws goes to its own exceptionCaught") {
    const auto thrower = probe("X", "exceptionCaught", [](auto&, Message&&) { throw Boom{}; });
    pipeline.addLast(blocking, thrower)
        .addLast(lastProbe("Z", "exceptionCaught"))
        .fireChannelRead(1);
    events.await("Z");
    CHECK(events.take() == Lines{"X exceptionCaught Boom", "Z exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "a write stops counting as soon as its executor has passed it on") {
    served.onLoop([&] { pipeline.addLast(blocking, probe("X", "")); });
    settle(blocking.at(0));
    served.onLoop([&] {
        served.child->write(bytesOf(pattern(1000)));
        settle(blocking.at(0));
        CHECK(served.child->pendingWriteBytes() == 1000 + 32);
    });
}

TEST_CASE_FIXTURE(OffloadFixture, "a fast sender is held back by slow offloaded work") {
    std::size_t received = 0;
    const auto count = [&](auto&, Message&& message) {
        received += message.as<ByteBuf>().readableBytes();
    };
    served.onLoop([&] { pipeline.addLast(blocking, probe("X", "handlerRemoved", count)); });
    Hold hold{blocking.at(0)};
    const std::size_t sent = served.peer.sendUntilStalled(pattern(kMiB), 256 * kMiB, 200ms);
    CHECK(sent < 256 * kMiB);
    CHECK(blocking.at(0).pendingTasks() < 300);
    served.peer.close();
    hold.release();
    events.await("handlerRemoved");
    CHECK(received == sent);
}

}  // namespace
}  // namespace eddy::testing

#include <poll.h>

#include "reading_channels.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

struct ReadingFixture : ProbeFixture {
    /// Notes each read as its size and its buffer's.
    void noteSize(const Message& message) {
        const auto& buffer = message.as<ByteBuf>();
        received += buffer.view();
        events.add(std::to_string(buffer.readableBytes()) + "/" +
                   std::to_string(buffer.capacity()));
        afterRead();
    }

    template <typename T>
    void set(const ChannelOption<T>& option, ChannelOption<T>::Value value) {
        served.onLoop([&] { served.child->setOption(option, value); });
    }

    void useBuffersOf(std::size_t size) {
        set(option::kRcvBufAllocator, RecvByteBufAllocator::fixed(size).withMaxMessagesPerRead(16));
    }

    /// Does something to the peer, and lets the loop deal with the news.
    void peerDoes(void (*action)(Peer&)) {
        served.onLoop([&] {
            action(served.peer);
            waitFor(descriptorOf(*served.child), POLLRDHUP);
        });
    }

    std::string received;
    std::function<void()> afterRead = [] {};
    Served<ch06::ServerSocketChannel> served{[this](Channel& child) {
        child.pipeline()
            .addLast(probe("", "", [this](auto&, Message&& message) { noteSize(message); }))
            .addLast(lastProbe(
                "P", "channelReadComplete exceptionCaught userEventTriggered channelInactive"));
    }};
};

const std::string kPassEnds = "P channelReadComplete";

TEST_SUITE_BEGIN("read-loop");

TEST_CASE_FIXTURE(ReadingFixture, "a buffer with room left ends the pass, with no further read") {
    useBuffersOf(4);
    const std::size_t before = callCount(Call::Recv);
    served.arrive("0123456789");
    CHECK(events.take() == Lines{"4/4", "4/4", "2/4", kPassEnds});
    CHECK(callCount(Call::Recv) - before == 3);
    CHECK(received == "0123456789");
}

TEST_CASE_FIXTURE(ReadingFixture,
                  "a read that finds nothing is not delivered, and closes nothing") {
    useBuffersOf(4);
    served.arrive("0123");
    CHECK(events.take() == Lines{"4/4", kPassEnds});
}

TEST_CASE_FIXTURE(ReadingFixture, "a pass makes at most 16 reads") {
    useBuffersOf(1);
    served.arrive(pattern(17));
    Lines expected(16, "1/1");
    expected.insert(expected.end(), {kPassEnds, "1/1", kPassEnds});
    CHECK(events.take() == expected);
}

TEST_CASE_FIXTURE(ReadingFixture,
                  "the size grows within a pass, and shrinks by the passes' totals") {
    served.arrive(pattern(3000));
    CHECK(events.take() == Lines{"2048/2048", "952/32768", kPassEnds});
    served.arrive("a");
    served.arrive("b");
    CHECK(events.take() == Lines{"1/32768", kPassEnds, "1/16384", kPassEnds});
}

TEST_CASE_FIXTURE(ReadingFixture, "a handler that turns autoRead off stops the pass") {
    useBuffersOf(4);
    served.onLoop([&] { afterRead = [this] { served.child->setAutoRead(false); }; });
    served.arrive(pattern(12));
    CHECK(events.take() == Lines{"4/4", kPassEnds});
    CHECK(isQuiet(served.loop));
    served.onLoop([&] { served.child->read(); });
    CHECK(events.take() == Lines{"4/4", kPassEnds});
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("end-of-input");

TEST_CASE_FIXTURE(ReadingFixture, "the end of the stream closes the channel") {
    peerDoes([](Peer& peer) { peer.shutdownOutput(); });
    CHECK(events.take() == Lines{kPassEnds, "P channelInactive"});
}

TEST_CASE_FIXTURE(ReadingFixture, "a read error gives read-complete, the exception, and a close") {
    peerDoes([](Peer& peer) { peer.reset(); });
    CHECK(events.take() == Lines{kPassEnds, "P exceptionCaught system_error", "P channelInactive"});
}

TEST_CASE_FIXTURE(ReadingFixture, "a half-closed channel says so twice, sleeps, and can write") {
    set(option::kAllowHalfClosure, true);
    peerDoes([](Peer& peer) { peer.shutdownOutput(); });
    REQUIRE_MESSAGE(isQuiet(served.loop), "a socket at the end of its stream is readable for ever");
    CHECK(events.take() == Lines{kPassEnds, "P userEventTriggered ChannelInputShutdownEvent",
                                 kPassEnds,
                                 "P userEventTriggered ChannelInputShutdownReadComplete"});
    served.child->writeAndFlush(bytesOf("late"));
    CHECK(served.peer.receive(4) == "late");
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(ReadingFixture,
                  "with autoRead off, 100 KB and a close wait until reading resumes") {
    set(option::kAutoRead, false);
    const std::string bytes = pattern(100'000);
    served.peer.socket().set(kSoSndBuf, 200'000);
    served.peer.send(bytes);
    served.peer.close();
    CHECK(isQuiet(served.loop));
    CHECK(events.take().empty());

    served.child->setAutoRead(true);
    events.await("channelInactive");
    CHECK((received == bytes));
    CHECK(events.lines().back() == "P channelInactive");
}

TEST_CASE_FIXTURE(ReadingFixture, "between reads, a connection's buffer is back in the pool") {
    served.arrive("a");
    CHECK(runOn(served.loop, PooledByteBufAllocator::cachedBytes) == 2048);
}

}  // namespace
}  // namespace eddy::testing

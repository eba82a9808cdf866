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
    ReadPause pause;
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

TEST_CASE_FIXTURE(ReadingFixture,
                  "a handler that pauses or closes gets no more of what has arrived") {
    useBuffersOf(4);
    Lines expected{"4/4", kPassEnds};
    SUBCASE("it pauses") {
        served.onLoop([&] { afterRead = [&] { pause = served.child->pauseReading(); }; });
    }
    SUBCASE("it closes") {
        served.onLoop([&] { afterRead = [this] { served.child->close(); }; });
        expected.emplace_back("P channelInactive");
    }
    served.arrive(pattern(12));
    CHECK(events.take() == expected);
}

TEST_CASE_FIXTURE(ReadingFixture, "the limit on a pass is the channel's own") {
    set(option::kRcvBufAllocator, RecvByteBufAllocator::fixed(1).withMaxMessagesPerRead(2));
    served.arrive("abc");
    CHECK(events.take() == Lines{"1/1", "1/1", kPassEnds, "1/1", kPassEnds});
}

TEST_CASE_FIXTURE(ReadingFixture, "a sample is a whole pass, and a read with room left is none") {
    set(option::kRcvBufAllocator,
        RecvByteBufAllocator::adaptive(64, 1024, 1024).withMaxMessagesPerRead(16));
    for (int i = 0; i < 2; ++i) {
        served.arrive(pattern(1025));
    }
    served.arrive("a");
    served.arrive("b");
    served.arrive("c");
    CHECK(events.take() == Lines{"1024/1024", "1/1024", kPassEnds, "1024/1024", "1/1024", kPassEnds,
                                 "1/1024", kPassEnds, "1/1024", kPassEnds, "1/512", kPassEnds});
}

TEST_CASE_FIXTURE(ReadingFixture, "a pause that ends within the pass costs no system call") {
    served.onLoop([&] { afterRead = [this] { served.child->pauseReading().release(); }; });
    const std::size_t before = callCount(Call::EpollCtl);
    served.arrive("a");
    CHECK(callCount(Call::EpollCtl) == before);
}

TEST_CASE_FIXTURE(ReadingFixture,
                  "a request for more in channelReadComplete costs no system call") {
    struct Asker final : ChannelHandler {
        void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.read(); }
    };
    set(option::kAutoRead, false);
    served.onLoop([&] {
        served.child->pipeline().addFirst<Asker>();
        served.child->read();
    });
    const std::size_t before = callCount(Call::EpollCtl);
    served.arrive("a");
    CHECK(received == "a");
    CHECK(callCount(Call::EpollCtl) == before);
}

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

TEST_SUITE_END();

TEST_SUITE_BEGIN("end-of-input");

TEST_CASE_FIXTURE(ReadingFixture, "the end of the stream closes the channel") {
    peerDoes([](Peer& peer) { peer.shutdownOutput(); });
    CHECK(events.take() == Lines{kPassEnds, "P channelInactive"});
    CHECK(served.child->unsafe().isInputShutdown());
}

TEST_CASE_FIXTURE(ReadingFixture, "a read error gives read-complete, the exception, and a close") {
    peerDoes([](Peer& peer) { peer.reset(); });
    CHECK(events.take() == Lines{kPassEnds, "P exceptionCaught system_error", "P channelInactive"});
}

TEST_CASE_FIXTURE(ReadingFixture, "a channel was cut, though a handler closes it at the error") {
    struct Closer final : ChannelHandler {
        void exceptionCaught(ChannelHandlerContext& ctx,
                             const std::exception_ptr& /*cause*/) override {
            ctx.close();
        }
    };
    served.onLoop([&] { served.child->pipeline().addFirst<Closer>(); });
    peerDoes([](Peer& peer) { peer.reset(); });
    CHECK(served.child->unsafe().wasCut());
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

TEST_CASE_FIXTURE(ReadingFixture,
                  "an error costs no bytes before it, and is never a half-closure") {
    set(option::kAllowHalfClosure, true);
    useBuffersOf(4);
    const FailingCalls failing{Call::Recv, {0, ECONNRESET}};
    served.arrive("01234567");
    CHECK(events.take() ==
          Lines{"4/4", kPassEnds, "P exceptionCaught system_error", "P channelInactive"});
    CHECK(served.child->unsafe().wasCut());
}

TEST_CASE_FIXTURE(ReadingFixture,
                  "an end that is found behind the last bytes is told after their pass") {
    set(option::kAllowHalfClosure, true);
    useBuffersOf(4);
    peerDoes([](Peer& peer) {
        peer.send("0123");
        peer.shutdownOutput();
    });
    Lines first = events.take();
    first.resize(3);
    CHECK(first == Lines{"4/4", kPassEnds, "P userEventTriggered ChannelInputShutdownEvent"});
    CHECK(served.child->unsafe().isInputShutdown());
}

TEST_CASE_FIXTURE(ReadingFixture, "no request wakes a channel whose input has ended") {
    set(option::kAllowHalfClosure, true);
    peerDoes([](Peer& peer) { peer.shutdownOutput(); });
    events.take();
    served.onLoop([&] {
        served.child->setAutoRead(false);
        served.child->setAutoRead(true);
        served.child->read();
    });
    CHECK(events.take().empty());
    CHECK(isQuiet(served.loop));
}

TEST_CASE_FIXTURE(ReadingFixture,
                  "a channel that closed at the end of the pass has no half-closure") {
    struct Closer final : ChannelHandler {
        void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.close(); }
    };
    set(option::kAllowHalfClosure, true);
    served.onLoop([&] { served.child->pipeline().addLast<Closer>(); });
    peerDoes([](Peer& peer) { peer.shutdownOutput(); });
    CHECK(events.take() == Lines{kPassEnds, "P channelInactive"});
}

TEST_CASE_FIXTURE(ReadingFixture,
                  "after a failed write, what looks like an end is not told as one") {
    set(option::kAllowHalfClosure, true);
    useBuffersOf(4);
    const auto failAWrite = [this] {
        dynamic_cast<NioByteUnsafe&>(served.child->unsafe())
            .closeAfterLastInput(std::make_exception_ptr(Boom{}));
    };
    bool inThePass = false;
    SUBCASE("it failed before the pass") {}
    SUBCASE("it fails in the pass") {
        inThePass = true;
    }
    served.onLoop([&] {
        served.peer.send("01234567");
        served.peer.shutdownOutput();
        waitFor(descriptorOf(*served.child), POLLRDHUP);
        afterRead = [&] {
            if (std::exchange(inThePass, false)) {
                failAWrite();
            }
        };
        if (!inThePass) {
            failAWrite();
        }
    });
    CHECK(events.take() == Lines{"4/4", "4/4", kPassEnds, "P channelInactive"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

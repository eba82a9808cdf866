#include "echo_pipeline.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

struct WritingFixture : ProbeFixture {
    static std::size_t sendCalls() { return callCount(Call::Send) + callCount(Call::SendMsg); }

    void writeBytewise(const std::string& bytes) const {
        for (const char& byte : bytes) {
            served.child->write(bytesOf({&byte, 1}));
        }
    }

    Served<NioServerSocketChannel> served{[](Channel&) {}, 16384};
    Channel& child = *served.child;
};

TEST_SUITE_BEGIN("flush");

TEST_CASE_FIXTURE(WritingFixture, "5,000 one-byte writes and one flush take five system calls") {
    const std::string bytes = pattern(5000);
    const std::size_t before = sendCalls();
    served.onLoop([&] {
        writeBytewise(bytes);
        child.flush();
    });
    REQUIRE(sendCalls() - before == 5);
    CHECK((served.peer.receive(5000) == bytes));
}

TEST_CASE_FIXTURE(WritingFixture, "when the spins run out, a later task goes on with the flush") {
    served.onLoop([&] {
        child.setOption(option::kWriteSpinCount, 2);
        writeBytewise(pattern(3000));
        child.writeAndFlush(bytesOf("last"), watched("last", child));
        events.add("flush returned");
    });
    CHECK(events.take() == Lines{"flush returned", "last success"});
}

TEST_CASE("a flush goes on later even if the loop's queue is full") {
    NioEventLoopGroup loops{1, {.maxPendingTasks = 16}};
    const auto greet = [](Channel& child) {
        child.setOption(option::kWriteSpinCount, 1);
        child.eventLoop().execute([&child] {
            for (int i = 0; i < 2000; ++i) {
                child.write(bytesOf("x"));
            }
            while (errorFrom([&child] { child.eventLoop().execute([] {}); }) == "no error") {
            }
            child.flush();
        });
    };
    const auto server = resultOf(
        ServerBootstrap{loops, loops}.channel<NioServerSocketChannel>().childHandler(greet).bind(
            loopback()));
    CHECK(Peer{server->localAddress()}.receive(2000).size() == 2000);
}

TEST_CASE_FIXTURE(WritingFixture, "a full socket makes the flush wait for room, and then sleep") {
    served.onLoop([&] {
        const FailingCalls full{Call::Send, {EAGAIN}};
        child.writeAndFlush(bytesOf("a"), watched("a", child));
        child.writeAndFlush(bytesOf("b"), watched("b", child));
        events.add("flushes returned");
    });
    CHECK_MESSAGE(events.take() == (Lines{"flushes returned", "a success", "b success"}),
                  "nothing is sent to a full socket until epoll says that it has room");
    CHECK_MESSAGE(isQuiet(served.loop), "the write interest must end when nothing is left to send");
}

TEST_CASE_FIXTURE(WritingFixture,
                  "a write error closes the channel, and fails writes with its cause") {
    served.onLoop([&] {
        const FailingCalls failing{Call::Send, {EPIPE}};
        child.writeAndFlush(bytesOf("a"), watched("a", child));
    });
    CHECK(events.take() == Lines{"a system_error"});
    CHECK_FALSE(child.isOpen());
}

TEST_CASE_FIXTURE(WritingFixture, "closeAfterFlush from a write's listener waits for its others") {
    served.onLoop([&] {
        const ChannelFuture written = child.write(bytesOf("a"), child.newPromise());
        written.addListener([this](const auto&) { closeAfterFlush(child); });
        written.addListener([this](const auto&) { events.add("second listener"); });
        child.closeFuture().addListener([this](const auto&) { events.add("closed"); });
        child.flush();
    });
    CHECK(events.take() == Lines{"second listener", "closed"});
}

TEST_CASE_FIXTURE(WritingFixture,
                  "a socket that takes a little at a time gets every byte, in order") {
    const ShortCalls little{7};
    served.onLoop([&] {
        for (std::size_t i = 0; i < 100; ++i) {
            child.write(bytesOf(pattern(10, i * 10)));
        }
        child.flush();
    });
    CHECK((served.peer.receive(1000) == pattern(1000)));
    CHECK(isQuiet(served.loop));
}

TEST_CASE_FIXTURE(WritingFixture, "a flush of no bytes makes no system call, and succeeds") {
    const std::size_t before = sendCalls();
    served.onLoop([&] { child.writeAndFlush(ByteBuf{}, watched("empty", child)); });
    CHECK(events.take() == Lines{"empty success"});
    CHECK(sendCalls() == before);
}

TEST_CASE_FIXTURE(WritingFixture, "listeners that write for ever neither nest nor keep the loop") {
    int left = 100;
    int depth = 0;
    int deepest = 0;
    std::function<void()> writeNext = [&] {
        deepest = std::max(deepest, ++depth);
        if (left-- > 0) {
            child.write(bytesOf("x"), child.newPromise()).addListener([&](const auto&) {
                writeNext();
            });
            child.flush();
        }
        --depth;
    };
    served.onLoop([&] {
        const std::size_t before = sendCalls();
        writeNext();
        CHECK(sendCalls() - before == 16);
    });
    served.peer.receive(100);
    settle(served.loop);
    CHECK(deepest == 2);
}

TEST_CASE_FIXTURE(WritingFixture,
                  "a flush that is to go on later survives a close, and its owners") {
    served.onLoop([&] {
        child.setOption(option::kWriteSpinCount, 1);
        child.pipeline().addLast(lastProbe("Z", ""));
        writeBytewise(pattern(2000));
        child.writeAndFlush(bytesOf("last"), watched("last", child));
        served.accepted = decltype(served.accepted)::unbound();
        std::exchange(served.child, nullptr)->abort();
    });
    CHECK(events.lines().back() == "last ClosedChannelException");
}

TEST_CASE_FIXTURE(WritingFixture,
                  "only a socket that has been full has a time when it last moved") {
    const Writer& writer = child.unsafe().writer();
    served.onLoop([&] { child.writeAndFlush(bytesOf("a")); });
    CHECK((writer.lastMoved() == TimePoint::min()));
    TimePoint whenFull;
    served.onLoop([&] {
        const FailingCalls full{Call::Send, {EAGAIN}};
        child.writeAndFlush(bytesOf("b"));
        CHECK((writer.lastMoved() != TimePoint::min()));
        whenFull = served.loop.now();
    });
    CHECK((writer.lastMoved() >= whenFull));
}

TEST_CASE_FIXTURE(WritingFixture, "once a write has failed, no other is tried") {
    const LogCapture log;
    served.onLoop([&] {
        served.peer.send("last words");
        awaitUnread(descriptorOf(child), 10);
        const FailingCalls failing{Call::Send, {EPIPE}};
        child.writeAndFlush(bytesOf("a"), watched("a", child));
        CHECK_MESSAGE(child.isOpen(), "what has arrived is still to be read");
        child.writeAndFlush(bytesOf("b"), watched("b", child));
    });
    CHECK(events.take() == Lines{"a system_error", "b system_error"});
}

TEST_CASE_FIXTURE(WritingFixture, "nothing is sent once the output has been shut down") {
    const std::size_t before = sendCalls();
    served.onLoop([&] {
        child.write(bytesOf("a"), child.newPromise());
        const ChannelPromise shutDown = child.newPromise();
        shutDown.future().addListener([this](const auto&) { child.flush(); });
        child.unsafe().writer().shutdownOutput(shutDown);
    });
    CHECK(sendCalls() == before);
    CHECK(child.isOpen());
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(WritingFixture, "64 MB reach a reader that is fast and slow by turns") {
    constexpr std::size_t kChunk = 1'000'000;
    for (std::size_t i = 0; i < 64; ++i) {
        child.writeAndFlush(bytesOf(pattern(kChunk, i * kChunk)));
    }
    for (std::size_t i = 0; i < 64; ++i) {
        if (i % 4 == 1) {
            REQUIRE(isQuiet(served.loop));  // the reader has stopped, and so has the writer
        }
        REQUIRE((served.peer.receive(kChunk) == pattern(kChunk, i * kChunk)));
    }
    CHECK(isQuiet(served.loop));
    CHECK(child.pendingWriteBytes() == 0);
}

TEST_CASE_FIXTURE(WritingFixture, "writes on their way from another thread count too") {
    Hold hold{served.loop};
    child.write(bytesOf(pattern(100'000)));
    CHECK(child.pendingWriteBytes() == 100'000 + 32);
    CHECK_FALSE(child.isWritable());
    child.flush();
    hold.release();
    served.peer.receive(100'000);
    settle(served.loop);
    CHECK(child.isWritable());
}

TEST_CASE_FIXTURE(WritingFixture, "closeAfterFlush delivers what a plain close would drop") {
    const std::string bytes = pattern(8 * kMiB);
    child.write(bytesOf(bytes));
    const ChannelFuture closed = closeAfterFlush(child);
    CHECK((served.peer.receiveAll() == bytes));
    CHECK(outcomeOf(closed) == "success");
}

TEST_CASE("closeAfterFlush on an EmbeddedChannel waits for its writes, and adds none") {
    EmbeddedChannel channel;
    channel.setWritable(false);
    channel.writeOutbound(7);
    SUBCASE("while it is open") {
        const ChannelFuture closed = closeAfterFlush(channel.channel());
        CHECK(stateOf(closed) == "pending");
        channel.setWritable(true);
        CHECK(stateOf(closed) == "success");
        CHECK(channel.readOutbound<int>() == 7);
        CHECK_FALSE(channel.finish());
    }
    SUBCASE("when it has just closed") {
        channel.channel().close();
        CHECK(stateOf(closeAfterFlush(channel.channel())) == "success");
    }
}

TEST_CASE_FIXTURE(WritingFixture, "options reach the kernel, and a bad one is named") {
    served.onLoop([&] {
        CHECK(child.option(option::kTcpNoDelay));
        child.setOption(option::kSoKeepAlive, true);
        CHECK(dynamic_cast<NioTransport&>(child.unsafe()).socket().get(kSoKeepAlive) == 1);
        CHECK(contains(errorFrom([&] { child.setOption(option::kWriteBufferWaterMark, {2, 1}); }),
                       "option::kWriteBufferWaterMark: it needs 1 <= low <= high"));
    });
}

TEST_SUITE_BEGIN("pause");

TEST_CASE_FIXTURE(ProbeFixture, "reading pauses for just as long as the channel is unwritable") {
    EmbeddedChannel channel{std::make_shared<PauseWhileUnwritable>(),
                            probe("P", "channelWritabilityChanged")};
    const Transport& transport = channel.channel().unsafe();
    channel.setWritable(false);
    CHECK_FALSE(transport.isReading());
    channel.setWritable(true);
    CHECK(transport.isReading());
    CHECK_MESSAGE(events.count("Changed") == 2, "later handlers need the event too");

    channel.channel().setAutoRead(false);
    channel.setWritable(false);
    channel.setWritable(true);
    CHECK_FALSE_MESSAGE(transport.isReading(), "the pause must not undo the user's autoRead");
}

TEST_CASE("the pause begins and ends with the handler, if the channel is unwritable then") {
    EmbeddedChannel channel;
    channel.setWritable(false);
    const auto handler = std::make_shared<PauseWhileUnwritable>();
    channel.pipeline().addLast(handler);
    CHECK_FALSE(channel.isReading());
    channel.pipeline().remove(*handler);
    CHECK(channel.isReading());
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "the event is only a hint to look: it may come twice, or be out of date") {
    struct Filler final : ChannelHandler {
        void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
            if (ctx.channel().isWritable()) {
                ctx.write(bytesOf(pattern(100'000)), ctx.newPromise());
            }
        }
    };
    EmbeddedChannel channel{std::make_shared<PauseWhileUnwritable>()};
    channel.pipeline().fireChannelWritabilityChanged();
    CHECK(channel.isReading());
    channel.setWritable(false);
    channel.pipeline().addLast<Filler>();
    channel.setWritable(true);
    CHECK_FALSE(channel.isReading());
}

TEST_SUITE_END();

TEST_CASE("a client that sends for ever and never reads is held back, and others are served") {
    Served<NioServerSocketChannel> served{ch07::addEcho, 16384};
    CHECK(served.peer.sendUntilStalled(pattern(kMiB), 256 * kMiB, 200ms) < 256 * kMiB);
    CHECK(Peer{served.server.address()}.roundTrip("hi") == "hi");
    CHECK(served.child->pendingWriteBytes() < 2 * kMiB);
    CHECK(isQuiet(served.loop));
}

TEST_CASE("a client that ends its stream still gets its whole echo") {
    Served<NioServerSocketChannel> served{ch07::addEcho, 16384};
    const std::string bytes = pattern(8 * kMiB);
    auto sender = std::async(std::launch::async, [&] {
        served.peer.send(bytes);
        served.peer.shutdownOutput();
    });
    CHECK((served.peer.receiveAll() == bytes));
    sender.get();
}

}  // namespace
}  // namespace eddy::testing

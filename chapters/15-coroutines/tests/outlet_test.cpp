#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

/// An outlet with no inlet.
struct OutletHandler final : ChannelHandler {
    void handlerAdded(ChannelHandlerContext& ctx) override { outlet.emplace(ctx); }
    void channelWritabilityChanged(ChannelHandlerContext& /*ctx*/) override { wakeWriters(); }
    void channelInactive(ChannelHandlerContext& /*ctx*/) override { wakeWriters(); }
    void exceptionCaught(ChannelHandlerContext& /*ctx*/, const std::exception_ptr& cause) override {
        unclaimed += outlet->claim(cause) ? 0 : 1;
    }

    void wakeWriters() {
        if (outlet) {
            outlet->wakeWriters();
        }
    }

    std::optional<Outlet> outlet;
    int unclaimed = 0;
};

/// Counts flushes, and refuses to write "boom".
struct FussyEncoder final : ChannelHandler {
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        if (message.as<std::string>() == "boom") {
            throw Boom{};
        }
        ctx.write(std::move(message), promise);
    }

    void flush(ChannelHandlerContext& ctx) override {
        ++flushes;
        ctx.flush();
    }

    int flushes = 0;
};

struct OutletFixture {
    Coroutine<> writeEach(Lines texts) {
        for (std::string& text : texts) {
            co_await WriteAwaiter{channel, outlet, std::move(text)};
        }
    }

    Fiber& write(const std::string& name, Lines texts) {
        return stage.start(name, writeEach(std::move(texts)));
    }

    Lines sent() {
        embedded.runPendingTasks();
        return stringsSentBy(embedded);
    }

    Journal events;
    std::shared_ptr<FussyEncoder> encoder = std::make_shared<FussyEncoder>();
    std::shared_ptr<OutletHandler> handler = std::make_shared<OutletHandler>();
    EmbeddedChannel embedded{encoder, handler};
    Channel& channel = embedded.channel();
    Outlet& outlet = *handler->outlet;
    Stage stage{channel.eventLoop(), events};
};

TEST_SUITE_BEGIN("outlet");

TEST_CASE("a write is flushed though its loop's queue is full") {
    Socket listener = Socket::listeningOn(loopback());
    NioEventLoopGroup bounded{1, {.maxPendingTasks = 16}};
    spawn(bounded.at(0), [&]() -> Coroutine<> {
        Bootstrap bootstrap{currentLoop()};
        bootstrap.channel<NioSocketChannel>().handler([](Channel& /*channel*/) {});
        Conversation server = co_await Conversation::connect(bootstrap, listener.localAddress());
        fillQueueOf(currentLoop());
        co_await server.write(ByteBuf::copyOf("hi"));
        co_await server.next<ByteBuf>();
    });
    CHECK(Peer::acceptFrom(listener).receive(2) == "hi");
}

TEST_CASE_FIXTURE(OutletFixture, "writes that are made together share one flush, in a task") {
    for (const int round : {1, 2}) {
        write("W", {"a", "b", "c"});
        CHECK(events.take() == Lines{"W returned"});
        CHECK(stringsSentBy(embedded) == Lines{});
        CHECK(sent() == Lines{"a", "b", "c"});
        CHECK(encoder->flushes == round);
    }
}

TEST_CASE_FIXTURE(OutletFixture, "replies are flushed at the end of the read pass, with no task") {
    for (const char* reply : {"a", "b"}) {
        outlet.beginRead();
        write("W", {reply});
        outlet.endRead();
    }
    CHECK(encoder->flushes == 0);
    CHECK(channel.eventLoop().pendingTasks() == 0);
    outlet.readComplete();
    CHECK(stringsSentBy(embedded) == Lines{"a", "b"});
    outlet.readComplete();
    CHECK(encoder->flushes == 1);

    write("W", {"later"});
    CHECK(sent() == Lines{"later"});
}

TEST_CASE_FIXTURE(OutletFixture, "a write waits while the channel is unwritable") {
    const std::string piece(40 * kKiB, 'x');
    embedded.setPeerReading(false);
    write("W", Lines(10, piece));
    CHECK(sent() == Lines{});
    CHECK(channel.pendingWriteBytes() < 100 * kKiB);
    CHECK(events.take() == Lines{});

    embedded.setPeerReading(true);
    CHECK(sent().size() == 10);
    CHECK(events.take() == Lines{"W returned"});
}

TEST_CASE_FIXTURE(OutletFixture, "a stream to a peer that keeps up gives other tasks a turn") {
    channel.eventLoop().execute([&] { events.add("a neighbour"); });
    write("the stream", Lines(1000, std::string(kKiB, 'x')));
    CHECK(sent().size() == 1000);
    CHECK(events.take() == Lines{"a neighbour", "the stream returned"});
}

TEST_CASE_FIXTURE(OutletFixture, "writers that wait go on in order, while there is room") {
    const std::string large(80 * kKiB, 'x');
    embedded.setWritable(false);
    write("A", {"a"});
    write("B", {large});
    write("C", {"c"});
    channel.eventLoop().execute([&] { events.add("the loop has a turn"); });
    embedded.setWritable(true);
    CHECK(events.take() == Lines{"A returned", "B returned", "the loop has a turn", "C returned"});
    CHECK((sent() == Lines{"a", large, "c"}));
}

TEST_CASE_FIXTURE(OutletFixture, "a write that is cancelled writes nothing") {
    embedded.setWritable(false);
    write("A", {"a"});
    {
        Stage brief{channel.eventLoop(), events};
        brief.start("B", writeEach({"b"}));
    }
    write("C", {"c"});
    embedded.setWritable(true);
    CHECK(sent() == Lines{"a", "c"});
}

TEST_CASE_FIXTURE(OutletFixture, "a writer that is woken may destroy the next") {
    Stage brief{channel.eventLoop(), events};
    const auto writeThenDestroy = [&]() -> Coroutine<> {
        co_await WriteAwaiter{channel, outlet, std::string{"a"}};
        brief.clear();
    };
    embedded.setWritable(false);
    stage.start("A", writeThenDestroy());
    brief.start("B", writeEach({"b"}));
    write("C", {"c"});
    embedded.setWritable(true);
    CHECK(sent() == Lines{"a", "c"});
}

TEST_CASE_FIXTURE(OutletFixture,
                  "a write throws what the pipeline refuses it with, and only that") {
    write("A", {"a", "boom", "never"});
    write("B", {"b"});
    CHECK(events.take() == Lines{"A threw Boom", "B returned"});
    CHECK(sent() == Lines{"a", "b"});
    CHECK(handler->unclaimed == 0);
    channel.pipeline().fireExceptionCaught(std::make_exception_ptr(Boom{}));
    CHECK(handler->unclaimed == 1);
}

TEST_CASE_FIXTURE(OutletFixture, "a close fails the write that waits, and every later one") {
    embedded.setWritable(false);
    write("A", {"a"});
    embedded.finish();
    write("B", {"b"});
    CHECK(events.take() ==
          Lines{"A threw ClosedChannelException", "B threw ClosedChannelException"});
}

TEST_CASE_FIXTURE(OutletFixture,
                  "the end flushes at once, and fails writes that are still to come") {
    SUBCASE("with room") {
        write("A", {"a"});
        outlet.end();
        CHECK(stringsSentBy(embedded) == Lines{"a"});
        CHECK(events.take() == Lines{"A returned"});
    }
    SUBCASE("with a writer waiting") {
        embedded.setWritable(false);
        write("A", {"a"});
        outlet.end();
        CHECK(events.take() == Lines{"A threw ClosedChannelException"});
    }
    write("B", {"b"});
    CHECK(events.take() == Lines{"B threw ClosedChannelException"});
}

TEST_CASE_FIXTURE(OutletFixture, "an outlet may be destroyed while its flush is queued") {
    auto brief = std::make_unique<OutletHandler>();
    OutletHandler& removed = *brief;
    channel.pipeline().addLast(std::move(brief));
    channel.pipeline().remove(removed);  // it is destroyed in the next task
    removed.outlet->write(std::string{"a"});
    CHECK(sent() == Lines{"a"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

#include "served.hpp"

namespace eddy::testing {
namespace {

struct OffloadFixture : ProbeFixture {
    /// A handler that notes its thread for each message, and passes the message on.
    std::shared_ptr<Probe> witness(const std::string& name) {
        return probe(name, "", [this, name](ChannelHandlerContext& ctx, Message&& message) {
            events.add(name + " on " + threadName());
            ctx.fireChannelRead(std::move(message));
        });
    }

    /// Adds X on the first executor and Z behind it. Each notes the numbers that reach it.
    void addCounters() {
        const auto counter = [](const std::string& name, Journal& journal) {
            return std::make_shared<Probe>(
                journal, name, "handlerRemoved channelInactive",
                [&journal](ChannelHandlerContext& ctx, Message&& message) {
                    journal.add(std::to_string(message.as<int>()));
                    ctx.fireChannelRead(std::move(message));
                });
        };
        served.onLoop([&] {
            pipeline.addLast(blocking, "X", counter("X", seenByX)).addLast(counter("Z", seenByZ));
        });
    }

    /// Fires the numbers from `first` to before `end`, and adds them to `expected`.
    void fireNumbers(int first, int end) {
        for (int number = first; number < end; ++number) {
            pipeline.fireChannelRead(number);
            expected.push_back(std::to_string(number));
        }
    }

    Journal seenByX;
    Journal seenByZ;
    Lines expected;
    DefaultEventExecutorGroup blocking{2};
    Served<NioServerSocketChannel> served{[](Channel&) {}};
    ChannelPipeline& pipeline = served.child->pipeline();
};

/// Where one more handler of `channel` would run, if it were added with `group`.
std::string executorOf(EmbeddedChannel& channel, const HandlerHost& group) {
    return group.contextFactory()(channel.channel(), std::make_shared<ChannelHandler>())
        ->executor()
        .name();
}

TEST_SUITE_BEGIN("pin");

TEST_CASE("a channel keeps one executor of a group, and the next channel gets another") {
    const DefaultEventExecutorGroup group{3};
    EmbeddedChannel first;
    EmbeddedChannel second;
    CHECK(executorOf(first, group) == "executor-0");
    CHECK_MESSAGE(executorOf(first, group) == "executor-0", "its second handler joins its first");
    CHECK(executorOf(second, group) == "executor-1");
    CHECK(executorOf(first, group) == "executor-0");
}

TEST_CASE("a channel has an executor of its own in each group") {
    const DefaultEventExecutorGroup disk{2, {.name = "disk"}};
    const DefaultEventExecutorGroup database{2, {.name = "database"}};
    EmbeddedChannel channel;
    CHECK(executorOf(channel, disk) == "disk-0");
    CHECK(executorOf(channel, database) == "database-0");
    CHECK(executorOf(channel, disk) == "disk-0");
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("hand-over");

TEST_CASE_FIXTURE(OffloadFixture,
                  "an offloaded handler runs on its executor, and others on the loop") {
    pipeline.addLast(blocking, witness("A")).addLast(witness("B")).addLast(blocking, witness("C"));
    pipeline.fireChannelRead(1);
    events.await("C on");
    CHECK(events.take() == Lines{"A on executor-0", "B on worker-0", "C on executor-0"});
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "a handler that is removed with 1,000 events queued gets them all") {
    addCounters();
    Hold hold{blocking.at(0)};
    served.onLoop([&] { fireNumbers(0, 1000); });
    Lines expectedOfX = expected;
    served.onLoop([&] {
        pipeline.remove("X");
        fireNumbers(1000, 1010);
    });
    CHECK(seenByZ.lines().empty());
    hold.release();
    seenByZ.await("1009");
    expectedOfX.emplace_back("X handlerRemoved");
    CHECK((seenByX.take() == expectedOfX));
    CHECK((seenByZ.take() == expected));
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "a channel that closes with 1,000 events queued delivers them first") {
    addCounters();
    Hold hold{blocking.at(0)};
    served.onLoop([&] {
        fireNumbers(0, 1000);
        served.child->close();
    });
    hold.release();
    for (const auto& [name, seen] : {std::pair{"X", &seenByX}, std::pair{"Z", &seenByZ}}) {
        seen->await("handlerRemoved");
        Lines all = expected;
        all.insert(all.end(),
                   {name + std::string{" channelInactive"}, name + std::string{" handlerRemoved"}});
        CHECK((seen->take() == all));
    }
}

TEST_CASE_FIXTURE(OffloadFixture, "reading pauses while too much waits for the executor") {
    addCounters();
    const auto isReading = [this] {
        return runOn(served.loop, [this] { return served.child->unsafe().isReading(); });
    };
    Hold hold{blocking.at(0)};
    served.onLoop([&] { fireNumbers(0, 300); });
    CHECK_FALSE(isReading());
    hold.release();
    settle(blocking.at(0));
    seenByZ.await("299");
    settle(served.loop);
    CHECK_MESSAGE(isReading(), "each callback needs a receipt, on the loop");
}

TEST_SUITE_END();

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
                  "a group that shuts down closes the channels that still need it") {
    const LogCapture log;
    addCounters();
    resultOf(blocking.shutdownGracefully(0s));
    pipeline.fireChannelRead(1);
    seenByX.await("handlerRemoved");
    CHECK(seenByX.take() == Lines{"1", "X channelInactive", "X handlerRemoved"});
    CHECK(log.count("executor-0 has shut down") == 1);
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "a loop whose time is up takes down a pipeline that is still busy") {
    const Hold hold{blocking.at(0)};
    served.onLoop([&] {
        pipeline.addLast(blocking, probe("A", "")).addLast(blocking, probe("B", ""));
        pipeline.addLast(probe("Z", "handlerRemoved"));
    });
    resultOf(served.loop.shutdownGracefully(0s, 0s));
    CHECK(events.take() == Lines{"Z handlerRemoved"});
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

TEST_CASE_FIXTURE(ProbeFixture, "once its executor has ended, no reply can overtake earlier ones") {
    const LogCapture log;
    DefaultEventExecutorGroup ended{1};
    const auto answer = [](auto& ctx, Message&& request) { ctx.writeAndFlush(std::move(request)); };
    Served<NioServerSocketChannel> served{
        [&](Channel& child) { child.pipeline().addLast(ended, probe("X", "", answer)); }};
    REQUIRE(served.peer.roundTrip("first") == "first");
    served.onLoop([&] {
        served.child->pipeline().fireChannelRead(bytesOf("second"));
        resultOf(ended.shutdownGracefully(0s));  // its reply now waits in this loop's queue
        served.child->pipeline().fireChannelRead(bytesOf("third"));
    });
    CHECK(served.peer.receiveAll() == "");
}

}  // namespace
}  // namespace eddy::testing

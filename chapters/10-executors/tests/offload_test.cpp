#include "offload_fixture.hpp"

namespace eddy::testing {
namespace {

/// Where one more handler of `channel` would run, if it were added with `group`.
std::string executorOf(EmbeddedChannel& channel, const HandlerHost& group) {
    return group.contextFactory()(channel.channel(), std::make_shared<ChannelHandler>())
        ->executor()
        .name();
}

TEST_SUITE_BEGIN("hand-over");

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
    CHECK_MESSAGE(isReading(), "the backlog has been worked through");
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

TEST_CASE_FIXTURE(OffloadFixture, "a callback that is refused waits for the executor's last task") {
    const LogCapture log;
    addCounters();
    SingleThreadEventExecutor& executor = blocking.at(0);
    const auto isLast = Promise<void>::unbound();
    const auto mayEnd = Promise<void>::unbound();
    std::function<void()> stayToTheEnd = [&] {
        if (executor.state() != SingleThreadEventExecutor::State::Shutdown) {
            invokeLater(executor, stayToTheEnd);
            return;
        }
        isLast.trySuccess();
        waitUntil("the test let it end", [&mayEnd] { return mayEnd.future().isDone(); });
        seenByX.add("the last task");
    };
    executor.execute(stayToTheEnd);
    executor.shutdownGracefully(0s, 0s);
    resultOf(isLast.future());
    served.onLoop([&] { pipeline.fireChannelRead(1); });
    mayEnd.trySuccess();
    seenByX.await("handlerRemoved");
    resultOf(executor.terminationFuture());
    CHECK(seenByX.take() == Lines{"the last task", "1", "X channelInactive", "X handlerRemoved"});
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

TEST_CASE_FIXTURE(OffloadFixture,
                  "an offloaded handler's timers run on its executor, and end with it") {
    ContextHandle ctx;
    served.onLoop([&] { pipeline.addLast(blocking, "X", std::make_shared<Anchor>(ctx)); });
    const Future<void> late = runOn(blocking.at(0), [&] {
        ctx->schedule([this] { events.add(threadName()); }, 0s);
        return ctx->schedule([] {}, 1h);
    });
    events.await("executor-0");
    pipeline.remove("X");
    CHECK(outcomeOf(late) == "CancellationException");
}

TEST_CASE_FIXTURE(OffloadFixture, "a handler's timers have ended by the time of handlerRemoved") {
    struct Timed final : ChannelHandler {
        explicit Timed(Journal& events) : journal{&events} {}
        void handlerAdded(ChannelHandlerContext& ctx) override {
            timer = ctx.schedule([] {}, 1h);
        }
        void handlerRemoved(ChannelHandlerContext& /*ctx*/) override {
            journal->add("timer " + stateOf(timer.value()));
        }
        Journal* journal;
        std::optional<Future<void>> timer;
    };
    served.onLoop([&] { pipeline.addLast<Timed>(blocking, events); });
    settle(blocking.at(0));
    pipeline.remove("Timed#0");
    events.await("timer");
    CHECK(events.take() == Lines{"timer CancellationException"});
}

TEST_CASE("a channel tells apart two groups with one name, even if the first has gone") {
    EmbeddedChannel channel;
    for (int i = 0; i < 3; ++i) {
        DefaultEventExecutorGroup group{1};
        const auto context = static_cast<const HandlerHost&>(group).contextFactory()(
            channel.channel(), std::make_shared<ChannelHandler>());
        CHECK(&context->executor() == &group.at(0));
    }
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "only the loop counts a callback as finished, behind what that sent") {
    served.onLoop([&] { pipeline.addLast(blocking, witness("A")).addLast(witness("B")); });
    settle(blocking.at(0));
    served.onLoop([&] {
        pipeline.fireChannelRead(1);
        settle(blocking.at(0));
        CHECK(isBusy(pipeline));
        whenIdle(pipeline, [this] { events.add("idle"); });
    });
    CHECK(events.take() == Lines{"A on executor-0", "B on worker-0", "idle"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a full queue, at either end, loses no callback and no receipt") {
    DefaultEventExecutorGroup small{1, {.maxPendingTasks = 16}};
    NioEventLoopGroup loops{1, {.maxPendingTasks = 16}};
    NioEventLoop& loop = loops.next();
    const auto channel = std::make_shared<NioServerSocketChannel>();
    channel->pipeline().addLast(small, probe("X", "channelRead", [](auto&, auto&&) {}));
    channel->unsafe().registerChannel(loop);
    Hold executorHeld{small.next()};
    runOn(loop, [&] {
        for (int i = 0; i < 100; ++i) {
            channel->pipeline().fireChannelRead(i);
        }
    });
    {
        const Hold loopHeld{loop};
        executorHeld.release();
        waitUntil("every callback had run", [this] { return events.count("channelRead") == 100; });
    }
    waitUntil("the loop had caught up", [&loop] { return loop.pendingTasks() == 0; });
    waitUntil("the pipeline was idle",
              [&] { return !runOn(loop, [&] { return isBusy(channel->pipeline()); }); });
    CHECK(channel->isOpen());
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "a removed handler outlives its callbacks, and is destroyed on the loop") {
    struct Mortal final : ChannelHandler {
        explicit Mortal(Journal& events) : journal{&events} {}
        ~Mortal() override { journal->add("destroyed on " + threadName()); }
        void handlerRemoved(ChannelHandlerContext& /*ctx*/) override {
            journal->add("removed on " + threadName());
        }
        Journal* journal;
    };
    Hold hold{blocking.at(0)};
    served.onLoop([&] { pipeline.addLast<Mortal>(blocking, events).remove("Mortal#0"); });
    hold.release();
    events.await("destroyed");
    CHECK(events.take() == Lines{"removed on executor-0", "destroyed on worker-0"});
}

TEST_CASE_FIXTURE(OffloadFixture,
                  "once a removed handler's work is back, events no longer visit its executor") {
    addCounters();
    served.onLoop([&] { pipeline.remove("X"); });
    settle(blocking.at(0));
    settle(served.loop);
    const Hold hold{blocking.at(0)};
    served.onLoop([&] { fireNumbers(0, 1); });
    CHECK(seenByZ.take() == expected);
}

TEST_CASE_FIXTURE(OffloadFixture, "a handler that never heard handlerAdded leaves at once") {
    const auto channel = std::make_shared<NioServerSocketChannel>();
    std::weak_ptr<ChannelHandler> handler;
    {
        const auto early = probe("X", "*");
        handler = early;
        channel->pipeline().addLast(blocking, "X", early).remove("X");
    }
    CHECK(handler.expired());
    CHECK(events.take().empty());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

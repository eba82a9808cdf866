#include "fan_out.hpp"

#include <latch>

#include "hand_executor.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

using ch10::FanOut;

/// Each piece of work gets an executor of its own, which runs when the test says. The work doubles
/// its text, or throws at "!". The window is 3.
struct FanOutFixture : ProbeFixture {
    static Message twice(Message&& message) {
        const std::string text = message.as<ByteBuf>().toString();
        return text == "!" ? throw Boom{} : bytesOf(text + text);
    }

    EventExecutor& next() {
        HandExecutor& executor = *executors.emplace_back(
            std::make_shared<HandExecutor>(std::make_shared<ManualClock>()));
        if (executors.size() == refuser) {
            refusing.emplace(1);
            resultOf(refusing->shutdownGracefully(0s));
            return refusing->next();
        }
        return executor;
    }

    void send(std::string_view letters) {
        for (const char& letter : letters) {
            embedded.writeInbound(bytesOf({&letter, 1}));
        }
    }

    /// Runs that piece of work, and returns what has come out, with "|" for the end of a pass.
    std::string finish(std::size_t index) {
        executors.at(index)->pass();
        embedded.runPendingTasks();
        std::string text;
        for (const std::string& line : events.take()) {
            text += line.ends_with("Complete") ? "|" : line.substr(line.rfind(' ') + 1);
        }
        std::erase(text, '"');
        return text;
    }

    std::size_t refuser = 0;
    int runs = 0;
    std::function<void(ChannelHandlerContext&)> afterRead = [](ChannelHandlerContext& /*ctx*/) {};
    std::optional<DefaultEventExecutorGroup> refusing;
    std::vector<std::shared_ptr<HandExecutor>> executors;
    EmbeddedChannel embedded{
        std::make_shared<FanOut>(
            [this](Message&& message) {
                ++runs;
                return twice(std::move(message));
            },
            [this]() -> EventExecutor& { return next(); }, 3),
        probe("", "channelRead channelReadComplete", [this](auto& ctx, auto&&) { afterRead(ctx); }),
        lastProbe("", "exceptionCaught userEventTriggered")};
};

TEST_SUITE_BEGIN("fan-out");

TEST_CASE_FIXTURE(FanOutFixture, "results keep their order, whichever is ready first") {
    send("abc");
    CHECK(finish(1).empty());
    const std::string first = finish(0);
    CHECK((first == "aabb|" || first == "aa|bb|"));
    CHECK(finish(2) == "cc|");
}

TEST_CASE_FIXTURE(FanOutFixture, "an exception has its message's turn, and spoils no other") {
    send("a!c");
    CHECK(finish(1).empty());
    CHECK(finish(0).ends_with("Boom|"));
    CHECK(finish(2) == "cc|");
}

TEST_CASE_FIXTURE(FanOutFixture,
                  "an executor that refuses is an exception in that message's turn") {
    refuser = 2;
    send("abc");
    CHECK(events.count("Rejected") == 0);
    CHECK(finish(0).ends_with("RejectedExecutionException|"));
    CHECK(finish(2) == "cc|");
}

TEST_CASE_FIXTURE(FanOutFixture, "a result that waits for its turn keeps its place in the window") {
    send("abcdef");
    finish(1);
    finish(2);
    CHECK(executors.size() == 3);
    finish(0);
    CHECK(executors.size() == 6);
    CHECK(finish(3) == "dd|");
}

TEST_CASE_FIXTURE(FanOutFixture, "reading is paused for just as long as the window is full") {
    send("ab");
    CHECK(embedded.isReading());
    send("cd");
    CHECK_FALSE(embedded.isReading());
    finish(0);
    CHECK_FALSE(embedded.isReading());
    finish(1);
    CHECK(embedded.isReading());
}

TEST_CASE_FIXTURE(FanOutFixture,
                  "a user event waits for the whole pass before it, and takes no room") {
    embedded.pipeline().fireUserEventTriggered(1);
    CHECK(events.take().size() == 1);
    send("a");
    embedded.pipeline().fireUserEventTriggered(2);
    send("bc");
    CHECK(finish(2).empty());
    CHECK(finish(0) == "aa|int");
}

TEST_CASE_FIXTURE(FanOutFixture, "a later handler may feed it again") {
    bool fed = false;
    afterRead = [&](ChannelHandlerContext& ctx) {
        if (!std::exchange(fed, true)) {
            ctx.pipeline().fireChannelRead(bytesOf("z"));
            CHECK_MESSAGE(events.count("bb") == 0,
                          "it would overtake the one that is being handled");
        }
    };
    send("ab");
    finish(1);
    CHECK(finish(0).ends_with("bb|"));
    CHECK(finish(2) == "zz|");
}

TEST_CASE_FIXTURE(FanOutFixture, "a reply is owed until the last result goes on") {
    afterRead = [](ChannelHandlerContext& ctx) { ctx.close(); };
    auto expected = EmbeddedChannel::Ending::EndOfStream;
    SUBCASE("a close at the last") {
        send("a");
    }
    SUBCASE("a close at an earlier one") {
        send("ab");
        expected = EmbeddedChannel::Ending::Reset;
    }
    finish(0);
    CHECK(embedded.ending() == expected);
}

TEST_CASE_FIXTURE(FanOutFixture, "a message that waits is owed a reply, and a user event is not") {
    send("abcd");
    embedded.pipeline().fireUserEventTriggered(7);
    for (const std::size_t index : {1U, 2U, 0U}) {
        finish(index);
    }
    CHECK(owesReply(embedded.channel()));
    finish(3);
    CHECK_FALSE(owesReply(embedded.channel()));
}

TEST_CASE_FIXTURE(ProbeFixture, "a result is not lost when the loop's queue is full") {
    DefaultEventExecutorGroup group{1};
    NioEventLoopGroup loops{1, {.maxPendingTasks = 16}};
    NioEventLoop& loop = loops.next();
    const auto channel = std::make_shared<NioServerSocketChannel>();
    channel->pipeline().addLast<FanOut>([](Message&& message) { return std::move(message); },
                                        [&group]() -> EventExecutor& { return group.next(); }, 4U);
    channel->pipeline().addLast(probe("Z", "channelRead", [](auto&, auto&&) {}));
    channel->unsafe().registerChannel(loop);
    runOn(loop, [&] {
        while (errorFrom([&loop] { loop.execute([] {}); }) == "no error") {
        }
        channel->pipeline().fireChannelRead(1);
        std::thread{[&group] { settle(group.next()); }}.join();
    });
    events.await("Z channelRead");
    CHECK(channel->isOpen());
}

TEST_CASE_FIXTURE(FanOutFixture, "after a close no work begins, and no result goes on") {
    afterRead = [](ChannelHandlerContext& ctx) { ctx.close(); };
    send("abcd");
    finish(1);
    CHECK_FALSE(contains(finish(0), "bb"));
    for (std::size_t i = 2; i < executors.size(); ++i) {
        CHECK(finish(i).empty());
    }
    CHECK(runs == 2);
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "work runs on several threads at once, and may outlive the handler") {
    std::latch released{1};
    DefaultEventExecutorGroup group{2};
    Served<NioServerSocketChannel> served{[&](Channel& child) {
        const auto work = [&, name = std::string(100, 'w')](Message&& message) {
            events.add("began");
            released.wait();
            events.add(name.substr(0, 1));
            return std::move(message);
        };
        child.pipeline().addLast<FanOut>(
            work, [&group]() -> EventExecutor& { return group.next(); }, 2U);
    }};
    served.child->pipeline().fireChannelRead(1);
    served.child->pipeline().fireChannelRead(2);
    const std::string waited = errorFrom(
        [&] { waitUntil("both had begun", [this] { return events.count("began") == 2; }); });
    served.onLoop([&] { served.child->close(); });
    released.count_down();
    settle(group.at(0));
    settle(group.at(1));
    settle(served.loop);
    CHECK(waited == "no error");
    CHECK(events.count("w") == 2);
}

TEST_CASE_FIXTURE(ProbeFixture, "results reach later handlers on the loop") {
    DefaultEventExecutorGroup group{2};
    const Served<NioServerSocketChannel> served{[&](Channel& child) {
        child.pipeline().addLast<FanOut>([](Message&& message) { return std::move(message); },
                                         [&group]() -> EventExecutor& {
                                             CHECK(threadName() == "worker-0");
                                             return group.next();
                                         },
                                         4U);
        child.pipeline().addLast(probe("", "", [this](auto&, Message&& message) {
            events.add(std::to_string(message.as<int>()));
        }));
    }};
    Lines expected;
    for (int i = 0; i < 500; ++i) {
        served.child->pipeline().fireChannelRead(i);
        expected.push_back(std::to_string(i));
    }
    events.await("499");
    CHECK((events.take() == expected));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

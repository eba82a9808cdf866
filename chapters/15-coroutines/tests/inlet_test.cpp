#include "coroutine_fixture.hpp"
#include "testing/trace_hook.hpp"

namespace eddy::testing {
namespace {

/// An inlet with no outlet.
struct InletHandler final : ChannelHandler {
    void handlerAdded(ChannelHandlerContext& ctx) override { inlet.emplace(ctx); }
    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        inlet->add(std::move(message));
    }

    std::optional<Inlet> inlet;
};

struct InletFixture {
    /// Notes up to `count` messages, errors or ends.
    Coroutine<> readSome(int count) {
        for (int i = 0; i < count; ++i) {
            try {
                const auto text = co_await NextAwaiter<std::string>{channel, inlet};
                events.add(text.value_or("the end"));
            } catch (const std::runtime_error&) {
                events.add(kindOf(std::current_exception()));
            }
        }
    }

    /// What a coroutine that starts now gets.
    Lines take(int count) {
        stage.start("R", readSome(count));
        embedded.runPendingTasks();
        Lines seen = events.take();
        std::erase(seen, "R returned");
        return seen;
    }

    void add(const std::string& text) { inlet.add(text); }
    bool owes() { return owesReply(channel); }

    Journal events;
    std::shared_ptr<InletHandler> handler = std::make_shared<InletHandler>();
    EmbeddedChannel embedded{handler};
    Channel& channel = embedded.channel();
    Inlet& inlet = *handler->inlet;
    Stage stage{channel.eventLoop(), events};
};

TEST_SUITE_BEGIN("inlet");

TEST_CASE_FIXTURE(InletFixture, "nothing is read that nobody awaits") {
    embedded.peerSends(std::string{"a"}, std::string{"b"}, std::string{"c"});
    CHECK(channel.unsafe().unreadBytes() == 3);
    CHECK(take(2) == Lines{"a", "b"});
    CHECK_FALSE(embedded.isReading());
    CHECK(channel.unsafe().unreadBytes() == 1);
}

TEST_CASE_FIXTURE(InletFixture, "a reader that comes straight back causes no pause") {
    stage.start("R", readSome(3));
    int pauses = 0;
    const TraceHook hook{"pauseReading", [&] { ++pauses; }};
    embedded.peerSends(std::string{"a"}, std::string{"b"});
    CHECK(events.take() == Lines{"a", "b"});
    CHECK(pauses == 0);
}

TEST_CASE_FIXTURE(InletFixture, "messages and errors that have come keep their order") {
    add("a");
    inlet.addError(std::make_exception_ptr(Boom{}));
    add("b");
    CHECK(take(2) == Lines{"a", "Boom"});
    add("c");
    CHECK_FALSE(embedded.isReading());
    CHECK(take(3) == Lines{"b", "c"});
    CHECK(embedded.isReading());
    inlet.addError(std::make_exception_ptr(Boom{}));
    CHECK(events.take() == Lines{"Boom", "R returned"});
}

TEST_CASE_FIXTURE(InletFixture, "the end comes behind the messages, and then every time") {
    add("a");
    SUBCASE("a clean one") {
        inlet.end(Inlet::End::Clean);
        inlet.end(Inlet::End::Cut);
        add("late");
        CHECK(take(3) == Lines{"a", "the end", "the end"});
    }
    SUBCASE("a cut") {
        inlet.end(Inlet::End::Cut);
        inlet.end(Inlet::End::Clean);
        inlet.addError(std::make_exception_ptr(Boom{}));
        CHECK(take(3) == Lines{"a", "ClosedChannelException", "ClosedChannelException"});
    }
}

TEST_CASE_FIXTURE(InletFixture, "the end wakes a reader") {
    CHECK(take(1) == Lines{});
    inlet.end(Inlet::End::Clean);
    CHECK(events.take() == Lines{"the end", "R returned"});
    CHECK(owes());
}

TEST_CASE_FIXTURE(InletFixture, "a reader that gives up pauses the channel, and loses nothing") {
    Fiber& reader = stage.start("R", readSome(1));
    const auto interfere = [&]() -> Coroutine<> {
        add("a");  // which wakes the reader, too late
        reader.cancel();
        co_return;
    };
    SUBCASE("with no message") {
        reader.cancel();
        CHECK_FALSE(embedded.isReading());
        add("a");
    }
    SUBCASE("with one on its way") {
        stage.start("other", interfere());
        CHECK_FALSE(embedded.isReading());
    }
    events.take();
    CHECK(take(1) == Lines{"a"});
}

TEST_CASE_FIXTURE(InletFixture, "a second reader is refused, even once the first has been woken") {
    const auto barge = [&]() -> Coroutine<> {
        add("a");
        co_await readSome(1);
    };
    stage.start("first", readSome(1));
    stage.start("second", readSome(1));
    stage.start("third", barge());
    CHECK(events.take() ==
          Lines{"second threw logic_error", "third threw logic_error", "a", "first returned"});
}

TEST_CASE_FIXTURE(InletFixture, "a reply is owed except while a reader waits") {
    CHECK(owes());
    take(1);
    CHECK_FALSE(owes());
    add("a");
    CHECK(owes());
}

TEST_CASE_FIXTURE(InletFixture, "once it has stopped owing, it still pauses but never owes") {
    inlet.stopOwing();
    CHECK_FALSE(owes());
    take(1);
    add("a");
    CHECK_FALSE(owes());
    CHECK_FALSE(embedded.isReading());
}

TEST_CASE_FIXTURE(InletFixture,
                  "an inlet that is abandoned keeps nothing, and holds nothing back") {
    SUBCASE("with a reader") {
        take(1);
        inlet.abandon();
        CHECK(events.take() == Lines{"ClosedChannelException", "R returned"});
    }
    SUBCASE("with a message and a clean end") {
        add("a");
        inlet.end(Inlet::End::Clean);
        inlet.abandon();
    }
    add("late");
    CHECK(take(1) == Lines{"ClosedChannelException"});
    CHECK(embedded.isReading());
    CHECK_FALSE(owes());
}

TEST_CASE_FIXTURE(InletFixture, "with autoRead off, a reader asks for each message") {
    channel.setAutoRead(false);
    embedded.peerSends(std::string{"a"}, std::string{"b"});
    CHECK(take(2) == Lines{"a", "b"});
}

TEST_CASE_FIXTURE(InletFixture, "the room that a burst took is given back") {
    const auto skip = [&](int count) -> Coroutine<> {
        for (int i = 0; i < count; ++i) {
            co_await ReadAwaiter<int>{channel, inlet};
        }
    };
    const std::size_t before = heapInUse();
    for (int i = 0; i < 20'000; ++i) {
        inlet.add(i);
    }
    stage.start("R", skip(20'000));
    CHECK(events.take() == Lines{"R returned"});
    CHECK(heapInUse() < before + (64 * kKiB));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

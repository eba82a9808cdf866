#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

// An EmbeddedChannel plays the peer, and rethrows an exception that reaches its tail. `Witness` and
// `stringsSentBy` are in tests/coroutine_fixture.hpp.

// lab: begin tests
using Ending = EmbeddedChannel::Ending;

std::shared_ptr<CoroutineHandler> running(CoroutineHandler::Function function) {
    return std::make_shared<CoroutineHandler>(std::move(function));
}

Coroutine<> echoThenSayBye(Conversation& client) {
    while (auto text = co_await client.next<std::string>()) {
        co_await client.write(std::move(*text));
    }
    co_await client.write(std::string{"bye"});
}

TEST_CASE("it starts once, whenever it is added, and hears of a clean end") {
    EmbeddedChannel early{running(echoThenSayBye)};
    EmbeddedChannel late;
    late.pipeline().addLast(running(echoThenSayBye));
    for (EmbeddedChannel* channel : {&early, &late}) {
        channel->peerSends(std::string{"a"});
        channel->peerEndsStream();
        CHECK(stringsSentBy(*channel) == Lines{"a", "bye"});
    }
}

TEST_CASE("a drain is a clean end, and goes on to the tail") {
    EmbeddedChannel channel{running(echoThenSayBye)};
    const ChannelFuture closed = closeGracefully(channel.channel(), 1min);
    channel.runPendingTasks();
    CHECK(stringsSentBy(channel) == Lines{"bye"});
    CHECK(closed.isSuccess());
}

TEST_CASE("a close is no clean end") {
    bool sawCleanEnd = false;
    EmbeddedChannel channel{running([&](Conversation& client) -> Coroutine<> {
        co_await client.next<Message>();
        sawCleanEnd = true;
    })};
    CHECK_THROWS_AS(channel.finish(), ClosedChannelException);
    CHECK_FALSE(sawCleanEnd);
}

TEST_CASE("an error is thrown by a read, resets the peer and travels on") {
    EmbeddedChannel channel{running(echoThenSayBye)};
    channel.pipeline().fireExceptionCaught(std::make_exception_ptr(Boom{}));
    CHECK_THROWS_AS(channel.runPendingTasks(), Boom);
    CHECK(channel.ending() == Ending::Reset);
}

TEST_CASE("removing the handler resets the peer") {
    const auto handler = running(echoThenSayBye);
    EmbeddedChannel channel{handler};
    channel.pipeline().remove(*handler);
    channel.runPendingTasks();
    CHECK(channel.ending() == Ending::Reset);
}

TEST_CASE("the last words wait as long as the peer takes") {
    EmbeddedChannel channel{running(echoThenSayBye)};
    channel.setPeerReading(false);
    channel.peerEndsStream();
    channel.advanceTimeBy(1h);
    channel.setPeerReading(true);
    CHECK(stringsSentBy(channel) == Lines{"bye"});
}

TEST_CASE("a shutdown of the output comes, behind what was written") {
    EmbeddedChannel channel;
    channel.setPeerReading(false);
    channel.pipeline().addLast(running([](Conversation& peer) -> Coroutine<> {
        co_await peer.write(std::string{"all"});
        co_await peer.shutdownOutput();
    }));
    channel.runPendingTasks();
    channel.setPeerReading(true);
    CHECK(stringsSentBy(channel) == Lines{"all"});
    CHECK(channel.ending() == Ending::EndOfStream);
}

TEST_CASE("a conversation closes when it is destroyed, and a close keeps to its time") {
    EmbeddedChannel channel;
    std::optional<Conversation> conversation{channel.channel()};
    conversation.reset();
    channel.runPendingTasks();
    CHECK(channel.ending() == Ending::EndOfStream);

    EmbeddedChannel stuck;
    stuck.setPeerReading(false);
    stuck.channel().write(std::string{"unread"}, stuck.channel().newPromise());
    Conversation{stuck.channel()}.close(1s);
    stuck.advanceTimeBy(1s);
    CHECK(stuck.ending() == Ending::Reset);
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing

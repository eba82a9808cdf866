#include "club.hpp"
#include "coroutine_echo.hpp"
#include "coroutine_fixture.hpp"
#include "echo_pipeline.hpp"
#include "login.hpp"
#include "served.hpp"
#include "support/dead_ends.hpp"

namespace eddy::testing {
namespace {

using Ending = EmbeddedChannel::Ending;

/// Notes the exceptions that reach it.
struct ErrorNoter final : ChannelHandler {
    explicit ErrorNoter(Journal& journal) noexcept : events{&journal} {}

    void exceptionCaught(ChannelHandlerContext& /*ctx*/, const std::exception_ptr& cause) override {
        events->add("caught " + kindOf(cause));
    }

    Journal* events;
};

struct HandlerFixture {
    void run(CoroutineHandler::Function function) {
        embedded.pipeline()
            .addLast("coroutine", std::make_shared<CoroutineHandler>(std::move(function)))
            .addLast<ErrorNoter>(events);
        embedded.runPendingTasks();
    }

    /// Answers each request after a second, and says goodbye at the end.
    void runSlowEcho() {
        run([this](Conversation& client) -> Coroutine<> {
            const Witness witness{events, "frame"};
            while (auto request = co_await client.next<std::string>()) {
                co_await sleepFor(1s);
                co_await client.write(std::move(*request));
            }
            co_await client.write(std::string{"bye"});
        });
    }

    Journal events;
    EmbeddedChannel embedded;
};

TEST_CASE_FIXTURE(HandlerFixture, "a peer that has ended its stream gets every reply, and an end") {
    runSlowEcho();
    embedded.peerSends(std::string{"a"}, std::string{"b"});
    embedded.peerEndsStream();
    embedded.advanceTimeBy(2s);
    CHECK(stringsSentBy(embedded) == Lines{"a", "b", "bye"});
    CHECK(embedded.ending() == Ending::EndOfStream);
    CHECK_FALSE(embedded.channel().isOpen());
    CHECK(events.take() == Lines{"frame gone"});
}

TEST_CASE_FIXTURE(HandlerFixture, "a coroutine's last words wait for a peer that is very slow") {
    embedded.setPeerReading(false);
    run([](Conversation& client) -> Coroutine<> { co_await client.write(std::string{"bye"}); });
    embedded.advanceTimeBy(1h);
    CHECK(embedded.isReading());  // or a peer that sends before it reads would never get there
    embedded.setPeerReading(true);
    CHECK(stringsSentBy(embedded) == Lines{"bye"});
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(HandlerFixture, "a drain waits for the reply, and is the end of the input") {
    runSlowEcho();
    embedded.peerSends(std::string{"a"});
    const ChannelFuture closed = closeGracefully(embedded.channel(), 1min);
    embedded.advanceTimeBy(1s);
    CHECK(stringsSentBy(embedded) == Lines{"a", "bye"});
    CHECK(stateOf(closed) == "success");
}

TEST_CASE_FIXTURE(HandlerFixture,
                  "a read time-out spares a peer that is waiting for the coroutine") {
    embedded.pipeline().addLast<ReadTimeoutHandler>(300ms);
    runSlowEcho();
    embedded.peerSends(std::string{"a"});
    embedded.advanceTimeBy(1s);
    CHECK(stringsSentBy(embedded) == Lines{"a"});
    embedded.advanceTimeBy(1s);
    CHECK(events.take() == Lines{"frame gone", "caught ReadTimeoutException"});
}

TEST_CASE_FIXTURE(HandlerFixture, "what the coroutine throws resets the peer, and travels on") {
    runSlowEcho();
    embedded.peerSends(7);
    CHECK(events.take() == Lines{"frame gone", "caught MessageTypeException"});
    CHECK(embedded.ending() == Ending::Reset);
}

TEST_CASE_FIXTURE(HandlerFixture, "a close resumes a read, and destroys any other wait") {
    runSlowEcho();
    SUBCASE("a read") {
        embedded.finish();
        CHECK(events.take() == Lines{"frame gone", "caught ClosedChannelException"});
    }
    SUBCASE("a sleep") {
        embedded.peerSends(std::string{"a"});
        embedded.finish();
        CHECK(events.take() == Lines{"frame gone"});
        CHECK(embedded.ending() == Ending::Reset);
    }
    embedded.advanceTimeBy(1h);
    CHECK(events.take() == Lines{});
}

TEST_CASE_FIXTURE(HandlerFixture,
                  "to remove the handler destroys the coroutine, even from inside") {
    run([this](Conversation& client) -> Coroutine<> {
        const Witness witness{events, "frame"};
        client.channel().pipeline().remove("coroutine");
        events.add("removed");
        co_await client.read<Message>();
        events.add("resumed");
    });
    CHECK(events.take() == Lines{"removed", "frame gone"});
    CHECK(embedded.ending() == Ending::Reset);
}

TEST_CASE_FIXTURE(HandlerFixture,
                  "a decoder's error is thrown by a read, and the next still works") {
    embedded.pipeline().addLast<LineBasedFrameDecoder>(4U).addLast<StringDecoder>();
    run([this](Conversation& client) -> Coroutine<> {
        while (true) {
            try {
                const std::string line = co_await client.read<std::string>();
                events.add(line);
            } catch (const TooLongFrameException&) {
                events.add("too long");
            }
        }
    });
    embedded.peerSends(ByteBuf::copyOf("a\nmuch too long\nb"), ByteBuf::copyOf("c\n"));
    embedded.peerEndsStream();
    CHECK(events.take() == Lines{"a", "too long", "bc", "caught ClosedChannelException"});
}

TEST_CASE_FIXTURE(HandlerFixture, "a read that has timed out does not take the next message") {
    run([this](Conversation& client) -> Coroutine<> {
        try {
            co_await withTimeout(client.read<int>(), 1s);
        } catch (const TimeoutException&) {
            events.add("timed out");
        }
        const int number = co_await client.read<int>();
        events.add(std::to_string(number));
    });
    embedded.advanceTimeBy(1s);
    embedded.peerSends(7);
    CHECK(events.take() == Lines{"timed out", "7"});
}

TEST_CASE_FIXTURE(HandlerFixture, "a coroutine may await its own close, and hears if that fails") {
    embedded.setPeerReading(false);
    std::optional<ChannelFuture> closed;
    run([&](Conversation& client) -> Coroutine<> {
        co_await client.write(std::string{"bye"});
        closed = client.close(5s);
        co_await *closed;
    });
    SUBCASE("in time") {
        embedded.setPeerReading(true);
        CHECK(stateOf(*closed) == "success");
        CHECK(stringsSentBy(embedded) == Lines{"bye"});
    }
    SUBCASE("too late") {
        embedded.advanceTimeBy(5s);
        CHECK(stateOf(*closed) == "TimeoutException");
        CHECK(embedded.ending() == Ending::Reset);
    }
}

TEST_CASE_FIXTURE(HandlerFixture,
                  "an output that is shut down sends all first, and reading goes on") {
    embedded.setPeerReading(false);
    run([this](Conversation& peer) -> Coroutine<> {
        co_await peer.write(std::string{"request"});
        co_await peer.shutdownOutput();
        const std::string reply = co_await peer.read<std::string>();
        events.add(reply);
    });
    CHECK(embedded.ending() == Ending::None);
    embedded.setPeerReading(true);
    CHECK(stringsSentBy(embedded) == Lines{"request"});
    CHECK(embedded.ending() == Ending::EndOfStream);
    embedded.peerSends(std::string{"reply"});
    CHECK(events.take() == Lines{"reply"});
}

TEST_CASE_FIXTURE(HandlerFixture,
                  "a conversation that is destroyed or replaced closes its channel") {
    EmbeddedChannel other;
    {
        Conversation conversation{embedded.channel()};
        conversation = Conversation{other.channel()};
        embedded.runPendingTasks();
        other.runPendingTasks();
        CHECK(embedded.ending() == Ending::EndOfStream);
        CHECK(other.ending() == Ending::None);
    }
    other.runPendingTasks();
    CHECK(other.ending() == Ending::EndOfStream);
    CHECK_THROWS_AS(Conversation{other.channel()}, ClosedChannelException);
}

TEST_CASE_FIXTURE(HandlerFixture, "a conversation that is broken off resets its peer") {
    const auto talk = [](Conversation& peer, bool throws) -> Coroutine<> {
        co_await peer.write(std::string{"the first half"});
        co_await sleepFor(1s);
        if (throws) {
            throw Boom{};
        }
    };
    const auto asLocal = [&](bool throws) -> Coroutine<> {
        Conversation peer{embedded.channel()};
        co_await talk(peer, throws);
    };
    const auto asParameter = [&](Conversation peer, bool throws) -> Coroutine<> {
        co_await talk(peer, throws);
    };
    Stage stage{embedded.channel().eventLoop(), events};
    Ending expected = Ending::Reset;
    SUBCASE("by an exception") {
        stage.start("A", asLocal(true));
    }
    SUBCASE("by an exception, as a parameter") {
        stage.start("A", asParameter(Conversation{embedded.channel()}, true));
    }
    SUBCASE("by a cancel") {
        stage.start("A", asLocal(false)).cancel();
    }
    SUBCASE("by a time-out") {
        stage.start("A", withTimeout(asLocal(false), 1ms));
    }
    SUBCASE("but not by a return") {
        stage.start("A", withTimeout(asParameter(Conversation{embedded.channel()}, false), 1h));
        expected = Ending::EndOfStream;
    }
    embedded.advanceTimeBy(1s);
    CHECK(embedded.ending() == expected);
}

TEST_CASE_FIXTURE(HandlerFixture, "an upload that a drain has cut short is not whole") {
    run([this](Conversation& client) -> Coroutine<> {
        while (co_await client.next<std::string>()) {
        }
        co_await sleepFor(1s);
        events.add(client.isInputWhole() ? "whole" : "cut short");
    });
    const auto drain = [this] { embedded.pipeline().fireUserEventTriggered(DrainEvent{}); };
    SUBCASE("the drain comes first") {
        drain();
        embedded.peerEndsStream();
        embedded.advanceTimeBy(1s);
        CHECK(events.take() == Lines{"cut short"});
    }
    SUBCASE("the end comes first") {
        embedded.peerEndsStream();
        drain();
        embedded.advanceTimeBy(1s);
        CHECK(events.take() == Lines{"whole"});
    }
}

TEST_CASE_FIXTURE(HandlerFixture, "bad use is refused by name") {
    CHECK_THROWS_AS(CoroutineHandler{nullptr}, std::invalid_argument);
    Conversation moved{embedded.channel()};
    const Conversation owner{std::move(moved)};
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is the mistake
    CHECK(contains(errorFrom([&] { moved.close(); }), "moved from"));
}

TEST_CASE_FIXTURE(HandlerFixture, "the login takes a member in, and leaves nobody online") {
    ch15::Club club{.limit = 2s, .directory = {1s, ch15::Directory::LookUps::CanBeWithdrawn}};
    run([&](Conversation& client) { return ch15::logIn(client, club); });
    SUBCASE("who is in time") {
        embedded.peerSends(std::string{"ada"}, std::string{"ada"}, std::string{"hall"});
        embedded.advanceTimeBy(1h);
        CHECK(stringsSentBy(embedded) ==
              Lines{"name?\n", "password?\n", "room?\n", "welcome to hall\n"});
        CHECK(club.online.size() == 1);
        embedded.peerEndsStream();
    }
    SUBCASE("whose password is wrong") {
        embedded.peerSends(std::string{"ada"}, std::string{"eve"});
        embedded.advanceTimeBy(1s);
        CHECK(stringsSentBy(embedded) == Lines{"name?\n", "password?\n", "refused\n"});
    }
    SUBCASE("who names no room") {
        embedded.peerSends(std::string{"ada"}, std::string{"ada"});
        embedded.advanceTimeBy(3s);
        CHECK(events.take() == Lines{"caught TimeoutException"});
    }
    CHECK_FALSE(embedded.channel().isOpen());
    CHECK(club.online.empty());
}

// With sockets.

Bootstrap lineClientOn(EventLoop& loop) {
    Bootstrap bootstrap{loop};
    bootstrap.channel<NioSocketChannel>().handler(ch15::addLineCodec);
    return bootstrap;
}

struct DialFixture {
    /// Gives the first line that comes from `address`.
    Future<std::string> firstLineFrom(const SocketAddress& address, Duration limit = kPatience) {
        return spawn(loop, [address, limit]() -> Coroutine<std::string> {
            Conversation server = co_await withTimeout(
                Conversation::connect(lineClientOn(currentLoop()), address), limit);
            co_return co_await server.read<std::string>();
        });
    }

    Socket listener = Socket::listeningOn(loopback());
    NioEventLoopGroup group{2};
    NioEventLoop& loop = group.at(0);
};

TEST_CASE_FIXTURE(DialFixture, "a client hears a server that speaks first, and then hangs up") {
    const Future<std::string> line = firstLineFrom(listener.localAddress());
    Peer server = Peer::acceptFrom(listener);
    server.send("hello\nunread\n");
    CHECK(resultOf(line) == "hello");
    CHECK(endingSeenBy(server) == "a clean end");
}

TEST_CASE_FIXTURE(DialFixture, "a connect that is refused throws, and a reset is no clean end") {
    const Future<std::string> line = firstLineFrom(listener.localAddress());
    Peer::acceptFrom(listener).reset();
    CHECK(holds<std::system_error>((line.await(kPatience), line.cause())));

    const ClosedPort closed;
    CHECK(outcomeOf(firstLineFrom(closed.address())) == "ConnectException");
}

TEST_CASE_FIXTURE(DialFixture, "a connect that times out leaves no socket") {
    const BlackHole silent;
    settle(loop);
    const std::size_t before = openDescriptors();
    CHECK(outcomeOf(firstLineFrom(silent.address(), 1ms)) == "TimeoutException");
    settle(loop);
    CHECK(openDescriptors() == before);
}

TEST_CASE_FIXTURE(DialFixture, "a client may connect by name, and gets a ChannelFuture's channel") {
    const FakeNames names{[](const std::string& /*name*/) { return Lines{"127.0.0.1"}; }};
    const auto bothActive = spawn(loop, [this]() -> Coroutine<bool> {
        const Bootstrap bootstrap = lineClientOn(loop);
        const SocketAddress address = listener.localAddress();
        const std::shared_ptr<Channel> plain = co_await bootstrap.connect(address);
        const Conversation named =
            co_await Conversation::connect(bootstrap, "club.example", address.port());
        co_return plain->isActive() && named.channel().isActive();
    });
    CHECK(resultOf(bothActive));
}

TEST_CASE_FIXTURE(DialFixture,
                  "a conversation works on its own loop only, but ends from anywhere") {
    const SocketAddress address = listener.localAddress();
    {
        Conversation stray =
            resultOf(spawn(loop, Conversation::connect(lineClientOn(loop), address)));
        const auto read = [&]() -> Coroutine<> { co_await stray.read<Message>(); };
        const auto write = [&]() -> Coroutine<> { co_await stray.write(1); };
        CHECK(outcomeOf(spawn(group.at(1), read)) == "logic_error");
        CHECK(outcomeOf(spawn(group.at(1), write)) == "logic_error");
        CHECK_THROWS_AS(stray.close(), std::logic_error);
    }
    Peer server = Peer::acceptFrom(listener);
    CHECK(endingSeenBy(server) == "a clean end");
    CHECK(contains(errorFrom([&] {
                       resultOf(
                           spawn(group.at(1), Conversation::connect(lineClientOn(loop), address)));
                   }),
                   "Bootstrap{currentLoop()}"));
}

TEST_CASE_FIXTURE(DialFixture, "a client that reads and writes together gets 8 MiB back whole") {
    const ch07::Server echo{ch15::addCoroutineEcho};
    const std::string bytes = pattern(8 * kMiB);
    std::string received;
    const auto send = [&](Conversation& server) -> Coroutine<> {
        for (std::size_t at = 0; at < bytes.size(); at += 64 * kKiB) {
            co_await server.write(ByteBuf::copyOf(std::string_view{bytes}.substr(at, 64 * kKiB)));
        }
        co_await server.shutdownOutput();
    };
    const auto receive = [&](Conversation& server) -> Coroutine<> {
        while (auto piece = co_await server.next<ByteBuf>()) {
            received += piece->view();
        }
    };
    Bootstrap bootstrap{loop};
    bootstrap.channel<NioSocketChannel>().handler([](Channel& /*channel*/) {});
    resultOf(spawn(loop, [&]() -> Coroutine<> {
        Conversation server = co_await Conversation::connect(bootstrap, echo.address());
        co_await together(send(server), receive(server));
        co_await server.close();
    }));
    CHECK((received == bytes));
}

TEST_CASE("the echo holds a slow reader back, and owes it every byte after its end of stream") {
    Served<NioServerSocketChannel> served{ch15::addCoroutineEcho, 4096};
    const std::string bytes = pattern(32 * kMiB);
    const std::size_t sent = served.peer.sendUntilStalled(bytes, bytes.size(), 50ms);
    CHECK(served.child->pendingWriteBytes() < 200 * kKiB);
    served.peer.shutdownOutput();
    CHECK((served.peer.receiveAll() == bytes.substr(0, sent)));
}

TEST_CASE("a shutdown destroys a handler's coroutine once, whatever it waits for") {
    Journal events;
    const auto wait = [&](Conversation& client) -> Coroutine<> {
        const Witness witness{events, "frame"};
        events.add("waiting");
        try {
            co_await race(client.read<Message>(), timeOutAfter<Message>(1h));
        } catch (...) {
            events.add("resumed");
        }
    };
    Served<NioServerSocketChannel> served{
        [&](Channel& child) { child.pipeline().addLast<CoroutineHandler>(wait); }};
    resultOf(served.loop.shutdownGracefully(0s, 1h));
    CHECK(events.lines() == Lines{"waiting", "frame gone"});
}

}  // namespace
}  // namespace eddy::testing

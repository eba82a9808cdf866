// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include <poll.h>

#include <list>
#include <memory>

#include <eddy/detail/transport.hpp>

#include "echo_child.hpp"
#include "hand_executor.hpp"

namespace eddy::testing::plain {
namespace {

void stopOneByOne(std::list<Owned<NioEventLoop>>& loops) {
    while (!loops.empty()) {
        loops.pop_front();  // tells it to stop, and waits until it has
    }
}

TEST_CASE("a plain group tells its second loop nothing until the first has ended") {
    std::list<Owned<NioEventLoop>> loops;
    const auto first = loops.emplace_back(EventLoopOptions{}).share();
    const auto second = loops.emplace_back(EventLoopOptions{}).share();
    Journal steps;
    first->terminationFuture().addListener([&](const Future<void>& /*ended*/) {
        steps.add(second->isShuttingDown() ? "the second knows" : "the second runs on");
    });
    stopOneByOne(loops);
    CHECK(steps.take() == Lines{"the second runs on"});
}

struct PlainChild final : Selectable, std::enable_shared_from_this<PlainChild> {
    void registerChannel(NioEventLoop& worker, const Promise<void>& promise) {
        worker.execute([self = shared_from_this(), &worker, promise] {
            self->key = worker.selector().registerKey(self->socket.fd(), self);
            promise.trySuccess();
        });
    }

    void closeNow() override { key.cancel(); }

    Socket socket;
    SelectionKey key;
};

TEST_CASE("a plain registration that is refused leaves everybody waiting") {
    NioEventLoopGroup workers{1};
    Connection connection = Connection::open();
    const auto promise = Promise<void>::unbound();
    const auto child = std::make_shared<PlainChild>();
    child->socket = std::move(connection.ours);

    resultOf(workers.shutdownGracefully(0s));
    CHECK_THROWS_AS(child->registerChannel(workers.next(), promise), RejectedExecutionException);
    CHECK(stateOf(promise.future()) == "pending");
    CHECK(child->socket.isOpen());  // and no loop will ever read it

    const auto real = std::make_shared<ch04::EchoChild>(
        AcceptedSocket{.socket = std::move(child->socket), .remote = {}, .local = {}},
        [](std::string_view /*step*/) {});
    real->registerChannel(workers.next(), promise);
    CHECK(stateOf(promise.future()) == "RejectedExecutionException");
    CHECK(connection.peer.receiveAll().empty());
}

/// An owner that does whatever its test says.
struct ScriptedOwner final : TransportOwner, std::enable_shared_from_this<ScriptedOwner> {
    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRead(Message&& /*message*/) override { whenRead(); }
    void onInactive() override { whenInactive(); }

    std::function<void()> whenRead = [] {};
    std::function<void()> whenInactive = [] {};
};

/// The real Transport, active from birth, with no I/O beneath it.
struct BareTransport final : Transport {
    explicit BareTransport(TransportOwner& listener) : Transport{listener} { establish({}, {}); }

    void doRegister() override {}
    void doClose(Task done) override { done(); }
    void updateReading() override {}
};

struct PlainTransport {
    void close() {
        socket.close();
        owner->onInactive();
    }

    void pauseReading() { paused = true; }
    void resumeReading() { paused = false; }
    bool isReading() const { return readWanted && !paused; }

    void beginRead() { readWanted = true; }
    void deliver(Message&& message) {
        owner->onRead(std::move(message));
        readWanted = false;  // the request has been met
    }

    TransportOwner* owner;
    Socket socket;
    bool readWanted = false;
    bool paused = false;
};

/// One owner, with a transport of each kind.
struct BothTransports : HandFixture {
    BothTransports() { real.registerChannel(*executor); }

    std::shared_ptr<ScriptedOwner> owner = std::make_shared<ScriptedOwner>();
    PlainTransport plain{.owner = owner.get(), .socket = {}};
    BareTransport real{*owner};
};

TEST_CASE_FIXTURE(BothTransports, "a plain close reports the end in the middle of a callback") {
    const auto closeInARead = [&](auto& transport) {
        owner->whenInactive = [&] { events.add("free the session"); };
        owner->whenRead = [&] {
            transport.close();
            events.add("use the session");
        };
        transport.deliver(std::string{"quit"});
        return after(0s);  // runs the loop's tasks, and returns the events
    };
    CHECK(closeInARead(plain) == Lines{"free the session", "use the session"});
    CHECK(closeInARead(real) == Lines{"use the session", "free the session"});
}

TEST_CASE_FIXTURE(BothTransports, "a plain delivery loses a request that is made during it") {
    const auto readsOnIfAsked = [&](auto& transport) {
        owner->whenRead = [&] { transport.beginRead(); };  // "one more, please"
        transport.beginRead();
        transport.deliver(std::string{"the first"});
        return transport.isReading();
    };
    real.setAutoRead(false);
    CHECK_FALSE(readsOnIfAsked(plain));
    CHECK(readsOnIfAsked(real));
}

TEST_CASE_FIXTURE(BothTransports, "a plain pause is undone by the end of another") {
    plain.beginRead();
    plain.pauseReading();      // the peer is slow to take our replies
    plain.pauseReading();      // and the database is behind
    plain.resumeReading();     // the database has caught up
    CHECK(plain.isReading());  // but the peer has not

    real.beginRead();
    const ReadPause forThePeer = real.pauseReading();
    ReadPause forTheDatabase = real.pauseReading();
    forTheDatabase.release();
    CHECK_FALSE(real.isReading());
}

std::vector<AcceptedSocket> acceptAll(Socket& listener) {
    std::vector<AcceptedSocket> children;
    while (std::optional<AcceptedSocket> accepted = listener.accept()) {
        children.push_back(std::move(*accepted));
    }
    return children;
}

TEST_CASE("a plain batch that meets an error drops its children, and the listener stays ready") {
    Socket listener = Socket::listeningOn(loopback());
    Peer first{listener.localAddress()};
    Peer second{listener.localAddress()};
    const Peer third{listener.localAddress()};
    awaitBacklog(listener.fd(), 3);

    const FailingCalls failing{Call::Accept, {0, 0, EMFILE}};  // the third call fails
    CHECK_THROWS_AS(acceptAll(listener), std::system_error);
    CHECK(first.receiveAll().empty());  // closed without a word
    CHECK(second.receiveAll().empty());
    CHECK(waitFor(listener.fd(), POLLIN));  // the loop would not sleep
}

}  // namespace
}  // namespace eddy::testing::plain

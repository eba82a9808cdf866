#include <eddy/detail/nio_message_unsafe.hpp>

#include "loop_fixture.hpp"

namespace eddy::testing {
namespace {

/// A listening transport that notes its reports, and drops each child.
struct NotingAcceptor final : TransportOwner, std::enable_shared_from_this<NotingAcceptor> {
    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRead(Message&& child) override {
        ++children;
        onChild(child.as<AcceptedSocket>());
    }
    void onReadComplete() override {
        reports.add("batch of " + std::to_string(std::exchange(children, 0)));
    }
    void onError(const std::exception_ptr& cause) override {
        reports.add(describe(cause));
        onTrouble();
    }

    Message makeChild(AcceptedSocket accepted) const {
        if (factoryThrows) {
            throw Boom{};
        }
        return accepted;
    }

    Journal reports;
    std::function<void(const AcceptedSocket&)> onChild = [](const AcceptedSocket&) {};
    std::function<void()> onTrouble = [] {};
    int children = 0;
    bool factoryThrows = false;
    NioMessageUnsafe transport{*this, [this](AcceptedSocket s) { return makeChild(std::move(s)); }};
};

struct AcceptFixture {
    AcceptFixture() {
        runOn(boss, [this] {
            acceptor->transport.registerChannel(boss, {});
            acceptor->transport.bind(loopback(), {});
        });
    }

    /// Lets `count` clients wait in the backlog, starts to accept, and returns the reports.
    Lines accept(std::size_t count) {
        while (clients.size() < count) {
            clients.emplace_back(acceptor->transport.localAddress());
        }
        awaitBacklog(acceptor->transport.socket().fd(), count);
        runOn(boss, [this] { acceptor->transport.beginRead(); });
        return after(0s);
    }

    Lines after(Duration step) {
        clock->advance(step);
        settle(boss);
        return acceptor->reports.take();
    }

    std::vector<Peer> clients;
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    // With make_shared, a weak_ptr would keep its memory, and so hide a use after free.
    std::shared_ptr<NotingAcceptor> acceptor = std::make_unique<NotingAcceptor>();
    NioEventLoopGroup group{1, {.clock = clock}};
    NioEventLoop& boss = group.next();
};

const std::string kNoDescriptors = "system_error: accept4: Too many open files";

TEST_SUITE_BEGIN("accept");

TEST_CASE_FIXTURE(AcceptFixture, "a pass accepts up to 16 connections, with one read-complete") {
    CHECK(accept(20) == Lines{"batch of 16", "batch of 4"});
}

TEST_CASE_FIXTURE(AcceptFixture, "a batch ends as soon as the backlog is empty") {
    const std::size_t before = callCount(Call::Accept);
    CHECK(accept(3) == Lines{"batch of 3"});
    CHECK(callCount(Call::Accept) - before == 4);
}

TEST_CASE_FIXTURE(AcceptFixture, "with autoRead off, one request accepts one connection") {
    acceptor->transport.setAutoRead(false);
    CHECK(accept(3) == Lines{"batch of 1"});
}

TEST_CASE_FIXTURE(AcceptFixture, "an error is reported after the connections that came before it") {
    const FailingCalls failing{Call::Accept, {0, 0, EMFILE}};
    CHECK_MESSAGE(accept(3) == (Lines{"batch of 2", kNoDescriptors}),
                  "the children come first, then the error, and then a pause");
}

TEST_CASE_FIXTURE(AcceptFixture, "the trouble of one connection does not stop the listener") {
    const FailingCalls failing{Call::Accept, {ECONNABORTED, 0, EPROTO, ENETDOWN, EHOSTUNREACH}};
    CHECK(accept(3) == Lines{"batch of 3"});
}

TEST_CASE("a child's local address is the one that its peer called") {
    struct Noting final : TransportOwner, std::enable_shared_from_this<Noting> {
        std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
        void onRead(Message&& child) override { locals.add(child.as<SocketAddress>().toString()); }

        Journal locals;
        NioMessageUnsafe transport{*this, [](const AcceptedSocket& child) { return child.local; }};
    };
    NioEventLoopGroup boss{1};
    for (const char* host : {"127.0.0.1", "0.0.0.0"}) {
        const auto owner = std::make_shared<Noting>();
        runOn(boss.at(0), [&] {
            owner->transport.registerChannel(boss.at(0));
            owner->transport.bind(SocketAddress::parse(host, 0).value(), {});
            owner->transport.beginRead();
        });
        const auto called =
            SocketAddress::parse("127.0.0.1", owner->transport.localAddress().port());
        const Peer peer{called.value()};
        owner->locals.await(":");
        CHECK(owner->locals.take() == Lines{called->toString()});
    }
}

TEST_CASE_FIXTURE(AcceptFixture, "the children are delivered in the order in which they came") {
    std::vector<SocketAddress> remotes;
    acceptor->onChild = [&remotes](const AcceptedSocket& child) {
        remotes.push_back(child.remote);
    };
    accept(3);
    REQUIRE(remotes.size() == 3);
    CHECK(remotes.front() == clients.front().socket().localAddress());
    CHECK(remotes.back() == clients.back().socket().localAddress());
}

TEST_CASE_FIXTURE(AcceptFixture, "a flood of bad connections does not hold the loop either") {
    const FailingCalls failing{Call::Accept, std::vector<int>(20, ECONNABORTED)};
    CHECK(accept(1) == Lines{"batch of 0", "batch of 1"});
}

TEST_CASE_FIXTURE(AcceptFixture, "an owner that asks again for each child costs no epoll_ctl") {
    acceptor->transport.setAutoRead(false);
    acceptor->onChild = [this](const AcceptedSocket&) { acceptor->transport.beginRead(); };
    const std::size_t before = callCount(Call::EpollCtl);
    CHECK(accept(2) == Lines{"batch of 1", "batch of 1"});
    CHECK_MESSAGE(callCount(Call::EpollCtl) - before == 1,
                  "only the first request changes the key");
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("accept-pause");

TEST_CASE_FIXTURE(AcceptFixture, "at the descriptor limit the boss sleeps for a second") {
    const FailingCalls failing{Call::Accept, {EMFILE}};
    CHECK_MESSAGE(accept(2) == (Lines{"batch of 0", kNoDescriptors}),
                  "the listener must stay paused");
    CHECK(isQuiet(boss));
    CHECK(after(999ms).empty());
    CHECK(after(1ms) == Lines{"batch of 2"});
}

TEST_CASE_FIXTURE(AcceptFixture, "an error that is not the system's closes the listener") {
    acceptor->factoryThrows = true;
    CHECK(accept(1) == Lines{"batch of 0", "Boom: boom"});
    CHECK_FALSE(acceptor->transport.isOpen());
}

TEST_CASE_FIXTURE(AcceptFixture, "a request to read does not cut the pause short") {
    const FailingCalls failing{Call::Accept, {EMFILE}};
    accept(1);
    runOn(boss, [this] { acceptor->transport.beginRead(); });
    CHECK(after(999ms).empty());
}

TEST_CASE_FIXTURE(AcceptFixture,
                  "the end of the pause does not overrule an owner that has stopped reading") {
    const FailingCalls failing{Call::Accept, {ENFILE}};
    accept(1);
    runOn(boss, [this] { acceptor->transport.setAutoRead(false); });
    CHECK(after(1s).empty());
    CHECK(accept(1) == Lines{"batch of 1"});
}

TEST_CASE_FIXTURE(AcceptFixture, "a listener may be closed and destroyed during the pause") {
    const FailingCalls failing{Call::Accept, {EMFILE}};
    SUBCASE("by the owner, as it hears of the error") {
        acceptor->onTrouble = [this] { acceptor->transport.close(); };
    }
    SUBCASE("later") {}
    accept(1);
    runOn(boss, [this] { acceptor->transport.close(); });
    settle(boss);
    const std::weak_ptr<NotingAcceptor> weak = std::exchange(acceptor, nullptr);
    clock->advance(1s);
    settle(boss);
    CHECK(weak.expired());
}

TEST_CASE_FIXTURE(AcceptFixture, "each failure brings a pause of its own") {
    const FailingCalls failing{Call::Accept, {EMFILE, ENOMEM}};
    accept(1);
    CHECK(after(1s).size() == 2);
    CHECK(after(999ms).empty());
    CHECK(after(1ms) == Lines{"batch of 1"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

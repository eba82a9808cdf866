#include <eddy/detail/nio_message_unsafe.hpp>

#include "loop_fixture.hpp"

namespace eddy::testing {
namespace {

/// A listening transport that notes its reports, and drops each child.
struct NotingAcceptor final : TransportOwner, std::enable_shared_from_this<NotingAcceptor> {
    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRead(Message&& /*message*/) override { ++children; }
    void onReadComplete() override {
        reports.add("batch of " + std::to_string(std::exchange(children, 0)));
    }
    void onError(const std::exception_ptr& cause) override { reports.add(describe(cause)); }

    Message makeChild(AcceptedSocket accepted) const {
        if (factoryThrows) {
            throw Boom{};
        }
        return accepted;
    }

    Journal reports;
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
    std::shared_ptr<NotingAcceptor> acceptor = std::make_shared<NotingAcceptor>();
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

TEST_SUITE_END();

TEST_SUITE_BEGIN("accept-pause");

TEST_CASE_FIXTURE(AcceptFixture, "at the descriptor limit the boss sleeps for a second") {
    const FailingCalls failing{Call::Accept, {EMFILE}};
    CHECK_MESSAGE(accept(2) == (Lines{"batch of 0", kNoDescriptors}),
                  "the pause lasts only as long as something holds the ReadPause");
    CHECK(isQuiet(boss));
    CHECK(after(999ms).empty());
    CHECK(after(1ms) == Lines{"batch of 2"});
}

TEST_CASE_FIXTURE(AcceptFixture, "an error that is not the system's closes the listener") {
    acceptor->factoryThrows = true;
    CHECK(accept(1) == Lines{"batch of 0", "Boom: boom"});
    CHECK_FALSE(acceptor->transport.isOpen());
}

TEST_SUITE_END();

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

}  // namespace
}  // namespace eddy::testing

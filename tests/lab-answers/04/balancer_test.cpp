#include "balancer.hpp"

#include <deque>

#include <eddy/detail/nio_message_unsafe.hpp>

#include "echo_child.hpp"
#include "loop_fixture.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using ch04::Balancer;
using ch04::EchoChild;

/// A listener's owner, which keeps a list of the children that it has made.
struct Door final : TransportOwner, std::enable_shared_from_this<Door> {
    Door(Balancer::Workers workers, std::size_t mostEach)
        : balancer{transport, std::move(workers), mostEach} {}

    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onActive() override { balancer.start(); }
    void onRead(Message&& child) override {
        balancer.adopt(*child.as<std::shared_ptr<EchoChild>>());
    }

    std::vector<std::shared_ptr<EchoChild>> children;
    NioMessageUnsafe transport{*this, [this](AcceptedSocket socket) {
                                   return children.emplace_back(std::make_shared<EchoChild>(
                                       std::move(socket), [](std::string_view) {}));
                               }};
    Balancer balancer;
};

/// Workers 0 and 1, with two seats each.
struct BalancerFixture {
    BalancerFixture() {
        runOn(boss, [this] {
            door->transport.registerChannel(boss);
            door->transport.bind(loopback(), {});
        });
        settle(boss);
    }

    /// That many clients come at once.
    void arrive(std::size_t count) {
        const Hold hold{boss};
        for (std::size_t i = 0; i < count; ++i) {
            clients.emplace_back(door->transport.localAddress());
        }
        awaitBacklog(door->transport.fd(), clients.size() - door->children.size());
    }

    /// Closes a child, on its worker.
    void leave(std::size_t index) {
        const auto child = runOn(boss, [&] { return door->children.at(index); });
        runOn(*child->loop(), [&child] { child->close(); });
    }

    /// For each child that has been accepted, its worker's number, or "x" if it is closed.
    std::string seating() {
        for (int round = 0; round < 4; ++round) {
            settle(boss);
            for (std::size_t i = 0; i < workers.size(); ++i) {
                errorFrom([&] { settle(workers.at(i)); });  // it may have shut down
            }
        }
        return runOn(boss, [this] {
            std::string text;
            for (const auto& child : door->children) {
                text += child->isOpen() && child->loop() != nullptr ? child->loop()->name().back()
                                                                    : 'x';
            }
            return text;
        });
    }

    LogCapture log;
    std::deque<Peer> clients;
    NioEventLoopGroup workers{2, {.maxPendingTasks = 16}};
    std::optional<NioEventLoopGroup> bosses{std::in_place, 1,
                                            EventLoopOptions{.maxPendingTasks = 16}};
    NioEventLoop& boss = bosses->next();
    std::shared_ptr<Door> door = std::make_unique<Door>(
        Balancer::Workers{workers.at(0).shared_from_this(), workers.at(1).shared_from_this()}, 2);
};

TEST_SUITE_BEGIN("balancer");

TEST_CASE_FIXTURE(BalancerFixture,
                  "a child goes to the worker with the fewest, or the first of those") {
    arrive(3);
    CHECK(seating() == "010");
    CHECK(clients.back().roundTrip("hi") == "hi");
    leave(0);
    leave(2);
    seating();
    arrive(2);
    CHECK(seating() == "x1x00");
}

TEST_CASE_FIXTURE(BalancerFixture, "a child counts from the moment that it is given out") {
    Hold first{workers.at(0)};
    Hold second{workers.at(1)};
    arrive(4);
    settle(boss);
    first.release();
    second.release();
    CHECK(seating() == "0101");
}

TEST_CASE_FIXTURE(BalancerFixture,
                  "those that there is no room for stay in the backlog, and the boss sleeps") {
    arrive(7);
    CHECK_MESSAGE(seating() == "0101", "one pass can accept 16");
    CHECK(isQuiet(boss));
}

TEST_CASE_FIXTURE(BalancerFixture, "each seat that comes free lets one more in") {
    arrive(8);
    seating();
    leave(1);
    CHECK(seating() == "0x011");
    {
        const auto children = runOn(boss, [this] { return door->children; });
        const Hold hold{boss};
        runOn(workers.at(0), [&children] {
            children[0]->close();
            children[2]->close();
        });
    }
    CHECK(seating() == "xxx1100");
}

TEST_CASE_FIXTURE(BalancerFixture,
                  "a seat that comes free while the boss's queue is full is not lost") {
    arrive(5);
    seating();
    const auto child = runOn(boss, [this] { return door->children.at(0); });
    {
        const Hold hold{boss};
        for (int i = 0; i < 16; ++i) {
            boss.execute([] {});
        }
        runOn(workers.at(0), [&child] { child->close(); });
    }
    waitUntil("the boss had caught up", [this] { return boss.pendingTasks() == 0; });
    CHECK(seating() == "x1010");
}

TEST_CASE_FIXTURE(BalancerFixture, "a child that its worker refuses gives its seat back") {
    {
        const Hold hold{workers.at(0)};
        for (int i = 0; i < 16; ++i) {
            workers.at(0).execute([] {});
        }
        arrive(1);
        settle(boss);
    }
    waitUntil("the worker had caught up", [this] { return workers.at(0).pendingTasks() == 0; });
    CHECK(seating() == "x");
    arrive(4);
    CHECK(seating() == "x0101");
}

TEST_CASE_FIXTURE(BalancerFixture,
                  "a worker that is shutting down gets none, though it has the fewest") {
    resultOf(workers.at(0).shutdownGracefully(0s));
    arrive(3);
    CHECK(seating() == "11");
}

TEST_CASE_FIXTURE(BalancerFixture,
                  "a child that was accepted for a worker that has gone is closed") {
    resultOf(workers.shutdownGracefully(0s));
    arrive(3);
    const std::string seats = seating();
    CHECK_MESSAGE(seats == "x", "and then no more are accepted");
    CHECK_FALSE(runOn(boss, [this] { return door->children.at(0)->isOpen(); }));
}

TEST_CASE_FIXTURE(BalancerFixture,
                  "children may close after the listener and the balancer have gone") {
    arrive(4);
    seating();
    const auto children = runOn(boss, [this] { return door->children; });
    runOn(boss, [this] { door->transport.close(); });
    settle(boss);
    const std::weak_ptr<Door> weak = std::exchange(door, nullptr);
    CHECK_MESSAGE(weak.expired(), "its children must not keep a closed listener alive");
    runOn(workers.at(0), [&children] { children[0]->close(); });
    settle(boss);
    bosses.reset();
    runOn(workers.at(1), [&children] { children[1]->close(); });
    CHECK(log.lines() == Lines{});
}

TEST_CASE_FIXTURE(BalancerFixture, "the balancer may go while the news of a close is on its way") {
    arrive(1);
    seating();
    const auto child = runOn(boss, [this] { return door->children.at(0); });
    runOn(boss, [this] { door->transport.close(); });
    settle(boss);
    runOn(boss, [&] {
        std::thread{[&] { runOn(workers.at(0), [&child] { child->close(); }); }}.join();
        door.reset();
    });
    settle(boss);
    CHECK(log.lines() == Lines{});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

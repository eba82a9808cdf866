#include "acceptor.hpp"
#include "groups.hpp"
#include "loop_fixture.hpp"
#include "testing/intrusion.hpp"

namespace eddy::testing {
namespace {

SocketAddress listenWith(EventLoopGroup& boss, EventLoopGroup& workers,
                         ch04::Acceptor::Settings settings = {}) {
    return std::make_shared<ch04::Acceptor>(workers, std::move(settings))
        ->listen(boss.next(), loopback());
}

TEST_SUITE_BEGIN("round-robin");

TEST_CASE("a group takes its loops in turn, whatever its size") {
    for (const std::size_t size : {1U, 3U, 4U}) {
        NioEventLoopGroup group{size};
        for (std::size_t turn = 0; turn < (2 * size) + 1; ++turn) {
            REQUIRE(group.next().name() == "loop-" + std::to_string(turn % size));
        }
    }
}

#ifndef EDDY_THREAD_SANITIZER
TEST_CASE("two bosses that ask at the same moment get different turns") {
    struct Contested : RoundRobin, OnOwnPages {
        using RoundRobin::RoundRobin;
    };
    const Owned<NioEventLoop> first;
    const Owned<NioEventLoop> second;
    const auto turns =
        std::make_unique<Contested>(RoundRobin::Executors{first.share(), second.share()});
    const EventExecutor* ours = nullptr;
    const EventExecutor* theirs = nullptr;
    {
        const Intrusion rival{*turns, [&] { theirs = &turns->next(); }};
        ours = &turns->next();
    }
    CHECK_MESSAGE((ours != theirs), "between a load and a store, another thread can do both");
}
#endif

TEST_CASE("each group has turns of its own") {
    NioEventLoopGroup one{2};
    NioEventLoopGroup other{2};
    CHECK(one.next().name() == "loop-0");
    CHECK(other.next().name() == "loop-0");
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("hand-over");

TEST_CASE("the workers get the connections in turn, and do all the work on them") {
    Journal steps;
    steps.nameThreads();
    ch04::Groups groups{2};
    const auto narrate = [&steps](std::string_view step) { steps.add(std::string{step}); };
    const SocketAddress address = listenWith(groups.boss, groups.workers, {.narrate = narrate});
    for (int client = 0; client < 3; ++client) {
        CHECK(Peer{address}.roundTrip("hi") == "hi");
    }
    CHECK(steps.count("worker-0 register0: the child") == 2);
    CHECK(steps.count("worker-1 register0: the child") == 1);
    CHECK(steps.count("boss-0 the child") == 0);
}

TEST_CASE("a boss that outlives its workers closes each new client") {
    NioEventLoopGroup boss{1};
    std::optional<NioEventLoopGroup> workers{1};
    const SocketAddress address = listenWith(boss, *workers);
    workers.reset();
    const std::string ending = errorFrom([&] { CHECK(Peer{address}.receiveAll().empty()); });
    CHECK_MESSAGE((ending == "no error" || contains(ending, "reset by peer")), ending);
}

TEST_CASE("a connection that was reset in the backlog does not stop the listener") {
    ch04::Groups groups{1};
    const SocketAddress address = listenWith(groups.boss, groups.workers);
    Hold hold{groups.boss.next()};
    Peer{address}.reset();
    hold.release();
    CHECK(Peer{address}.roundTrip("hi") == "hi");
}

TEST_SUITE_END();

TEST_CASE("a group has two loops for each core unless it is told otherwise") {
    CHECK(NioEventLoopGroup{}.size() == 2 * std::size_t{std::thread::hardware_concurrency()});
    CHECK_THROWS_AS(NioEventLoopGroup{1'000'000}, std::invalid_argument);
}

TEST_CASE("a group has terminated when its last loop has") {
    NioEventLoopGroup group{2};
    Hold hold{group.at(1)};
    const Future<void> ended = group.shutdownGracefully(0s);
    resultOf(group.at(0).terminationFuture());
    CHECK(stateOf(ended) == "pending");
    hold.release();
    CHECK(outcomeOf(ended) == "success");
}

TEST_CASE("a group's destructor tells every loop to stop before it waits for any") {
    std::vector<Future<bool>> sawTheOthersStop;
    {
        NioEventLoopGroup group{3};
        const std::vector all{group.at(0).shared_from_this(), group.at(1).shared_from_this(),
                              group.at(2).shared_from_this()};
        for (const auto& loop : all) {
            sawTheOthersStop.push_back(loop->submit([all] {
                waitUntil("every loop had been told to stop",
                          [&] { return std::ranges::all_of(all, &EventExecutor::isShuttingDown); });
                return true;
            }));
        }
    }
    CHECK(stateOf(whenAll(sawTheOthersStop)) == "success");
}

TEST_CASE("the boss accepts, and everything else happens on the connection's worker") {
    Journal steps;
    ch04::Groups groups{2};
    const auto narrate = [&](std::string_view step) {
        steps.add(threadName() + " " + std::string{step.substr(0, step.find(':'))});
    };
    Peer client{listenWith(groups.boss, groups.workers, {.narrate = narrate})};
    client.roundTrip("hi");
    CHECK(steps.take() == Lines{"boss-0 register0", "boss-0 doBeginRead", "boss-0 accept",
                                "worker-0 register0", "worker-0 doBeginRead",
                                "worker-0 the child reads"});
}

TEST_CASE("a paused read carries on after a rebuild, and no byte is lost") {
    const LogCapture log;
    ch04::Groups groups{1};
    Peer slow{listenWith(groups.boss, groups.workers), 4096};
    const std::string bytes = pattern(32 * kMiB);
    const std::size_t sent = slow.sendUntilStalled(bytes, bytes.size(), 50ms);
    groups.workers.rebuildSelectors();
    log.await("rebuilt");
    CHECK((slow.receive(sent) == bytes.substr(0, sent)));
}

}  // namespace
}  // namespace eddy::testing

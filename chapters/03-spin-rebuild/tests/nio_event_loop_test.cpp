#include "echo_server.hpp"
#include "ghost.hpp"
#include "loop_fixture.hpp"
#include "spy.hpp"

namespace eddy::testing {
namespace {

struct NioLoopFixture {
    SelectAction chooseAction(bool hasTasks) const {
        return spinForEver ? SelectAction::Poll : defaultSelectStrategy(hasTasks);
    }

    void awaitPasses(std::uint64_t count) const {
        const std::uint64_t last = loop->passCount() + count;
        waitUntil("the loop had spun", [&] { return loop->passCount() > last; });
    }

    LogCapture log;
    std::atomic<bool> spinForEver{false};
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    Owned<NioEventLoop> loop{EventLoopOptions{
        .clock = clock,
        .selectStrategy = [this](bool hasTasks) { return chooseAction(hasTasks); }}};
    SocketAddress server =
        runOn(*loop, [this] { return ch01::startEchoServer(loop->selector(), loopback()); });
};

TEST_SUITE_BEGIN("loop");

TEST_CASE_FIXTURE(NioLoopFixture, "a ghost brings one rebuild, and then the loop sleeps") {
    ch03::Ghost ghost;
    Peer client{server};
    client.roundTrip("before");
    const LoopWatch watch{*loop};
    runOn(*loop, [&] { ghost.haunt(loop->selector()); });
    CHECK_MESSAGE(watch.awaitSleep(2000), "the loop is still spinning");
    CHECK(loop->rebuildCount() == 1);
    CHECK(client.roundTrip("after") == "after");
}

TEST_CASE_FIXTURE(NioLoopFixture, "a loop that is busy with tasks is not spinning") {
    int left = 1500;
    const auto done = Promise<void>::unbound();
    const std::function<void()> oneEachPass = [&] {
        if (--left > 0) {
            loop->executeAfterEventLoopIteration(oneEachPass);
        } else {
            done.trySuccess();
        }
    };
    loop->execute(oneEachPass);
    resultOf(done.future());
    CHECK_MESSAGE(loop->rebuildCount() == 0, "a pass that ran a task is not an empty one");
}

TEST_CASE_FIXTURE(NioLoopFixture, "a failed select brings a rebuild at once") {
    const LoopWatch watch{*loop};
    watch.awaitSleep();
    const FailingCalls failing{Call::EpollWait, {ENOMEM}};
    settle(*loop);
    watch.awaitSleep();
    CHECK(loop->rebuildCount() == 1);
    CHECK(log.count("epoll_wait failed") == 1);
    CHECK_MESSAGE(log.count("Cannot allocate memory") == 1, "the log gives the error's message");
    CHECK(Peer{server}.roundTrip("hello") == "hello");
}

TEST_CASE_FIXTURE(NioLoopFixture,
                  "a spin that no rebuild cures brings few rebuilds and log lines") {
    spinForEver = true;
    loop->execute([] {});
    awaitPasses(5000);
    CHECK(loop->rebuildCount() == 2);
    clock->advance(1s);
    awaitPasses(5000);
    CHECK(loop->rebuildCount() == 3);
    CHECK(log.lines().size() == 3);
}

TEST_CASE_FIXTURE(NioLoopFixture, "a listener, a blocked write and a timer all outlive a rebuild") {
    Peer slow{server, 4096};
    const std::string bytes = pattern(32 * kMiB);
    const std::size_t sent = slow.sendUntilStalled(bytes, bytes.size(), 50ms);
    const Future<void> timer = loop->schedule([] {}, 1h);
    loop->rebuildSelector();
    settle(*loop);
    REQUIRE(loop->rebuildCount() == 1);

    CHECK(Peer{server}.roundTrip("new") == "new");
    CHECK((slow.receive(sent) == bytes.substr(0, sent)));
    clock->advance(1h);
    settle(*loop);
    CHECK(stateOf(timer) == "success");
}

TEST_CASE_FIXTURE(NioLoopFixture, "the time that I/O took is the budget of the pass's tasks") {
    const auto passEnded = Promise<int>::unbound();
    int ran = 0;
    Journal calls;
    const auto spy = std::make_shared<Spy>("busy", calls);
    spy->then = [&](const std::string& /*call*/) {
        spy->key.cancel();
        clock->advance(200us);
        for (int i = 0; i < 1000; ++i) {
            loop->execute([&] {
                clock->advance(1us);
                ++ran;
            });
        }
        loop->executeAfterEventLoopIteration([&] { passEnded.trySuccess(ran); });
    };
    runOn(*loop, [&] {
        spy->key = loop->selector().registerKey(spy->connection.ours.fd(), spy);
        spy->key.setInterestOps(Ops::Write);
    });
    CHECK_MESSAGE(resultOf(passEnded.future()) == 256,
                  "200 us of I/O buy 200 tasks of 1 us, rounded up to 64s");
    runOn(*loop, [] {});  // behind the rest of the tasks
}

TEST_CASE_FIXTURE(NioLoopFixture,
                  "a rebuild that fails is logged, is not counted, and harms nothing") {
    const LoopWatch watch{*loop};
    watch.awaitSleep();
    const FailingCalls noSet{Call::EpollCreate, {EMFILE}};
    const FailingCalls failing{Call::EpollWait, {ENOMEM}};
    settle(*loop);
    CHECK(log.count("Too many open files") == 1);
    CHECK_MESSAGE(log.count("the loop of") == 0, "an exception has left `run`");
    CHECK(loop->rebuildCount() == 0);
    CHECK(Peer{server}.roundTrip("hello") == "hello");
}

TEST_CASE_FIXTURE(NioLoopFixture,
                  "a rebuild that is asked for waits for no back-off, and runs on the loop") {
    Hold hold{*loop};
    for (int i = 0; i < 4; ++i) {
        loop->rebuildSelector();
    }
    CHECK(loop->rebuildCount() == 0);
    hold.release();
    settle(*loop);
    CHECK(loop->rebuildCount() == 4);
}

TEST_CASE_FIXTURE(NioLoopFixture,
                  "a loop whose doorbell cannot move keeps its old set, and still wakes") {
    const FailingCalls failing{Call::EpollCtl, {ENOSPC, ENOSPC}};
    loop->rebuildSelector();
    const LoopWatch watch{*loop};
    watch.awaitSleep();
    CHECK(runOn(*loop, [this] { return loop->rebuildCount(); }) == 0);
}

TEST_CASE_FIXTURE(NioLoopFixture, "a select that keeps failing does not burn a core") {
    const FailingCalls failing{Call::EpollWait, std::vector<int>(6, ENOMEM)};
    const TimePoint start = now();
    loop->execute([] {});
    waitUntil("six selects had failed", [&failing] { return failing.spent(); });
    CHECK_MESSAGE(now() - start >= 150ms, "two failures bring a rebuild, and the rest a pause");
    CHECK(loop->rebuildCount() == 2);
}

TEST_CASE_FIXTURE(NioLoopFixture, "a loop stops when it is shut down, and closes its sockets") {
    Peer client{server};
    client.roundTrip("hi");
    CHECK(outcomeOf(loop->shutdownGracefully(0s)) == "success");
    CHECK(client.receiveAll().empty());
}

TEST_CASE_FIXTURE(NioLoopFixture,
                  "a rebuild that a callback asks for waits until that has returned") {
    runOn(*loop, [this] {
        loop->rebuildSelector();
        CHECK(loop->rebuildCount() == 0);
    });
    settle(*loop);
    CHECK(loop->rebuildCount() == 1);
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(NioLoopFixture, "a loop that cannot rebuild says so and carries on") {
    const FailingCalls failing{Call::EpollCreate, {EMFILE}};
    loop->rebuildSelector();
    log.await("keeps its old selector");
    CHECK(Peer{server}.roundTrip("hello") == "hello");
}

}  // namespace
}  // namespace eddy::testing

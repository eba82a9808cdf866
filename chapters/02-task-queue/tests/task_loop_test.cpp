#include "task_loop.hpp"

#include <csignal>

#include "echo_server.hpp"
#include "loop_fixture.hpp"

namespace eddy::testing {
namespace {

using ch02::TaskLoop;

TEST_CASE("the thread starts with the first task, and execute always queues") {
    Journal events;
    const Owned<TaskLoop> loop{};
    CHECK(loop->state() == TaskLoop::State::NotStarted);
    CHECK_FALSE(loop->inEventLoop());
    runOn(*loop, [&] {
        loop->execute([&] { events.add("inner"); });
        events.add(loop->inEventLoop() ? "outer, on the loop" : "outer, elsewhere");
    });
    settle(*loop);
    CHECK(events.take() == Lines{"outer, on the loop", "inner"});
    CHECK(loop->state() == TaskLoop::State::Started);
}

TEST_CASE("a full queue refuses a task, and takes more once it has room") {
    const Owned<TaskLoop> loop{50, ExecutorOptions{.name = "small", .maxPendingTasks = 16}};
    Hold hold{*loop};
    for (int i = 0; i < 16; ++i) {
        loop->execute([] {});
    }
    CHECK(errorFrom([&] { loop->execute([] {}); }) ==
          "RejectedExecutionException: small already has 16 tasks waiting");
    hold.release();
    waitUntil("the queue had room", [&] { return loop->pendingTasks() == 0; });
    CHECK(runOn(*loop, [] { return 1; }) == 1);
}

TEST_CASE("distant timers from another thread do not fill an idle loop's queue") {
    const Owned<TaskLoop> loop{50, ExecutorOptions{.name = "small", .maxPendingTasks = 16}};
    const LoopWatch watch{*loop};
    loop->schedule([] {}, 1h);
    for (int i = 0; i < 40; ++i) {
        waitUntil("the queue was empty", [&] { return loop->pendingTasks() == 0; });
        watch.awaitSleep();
        CHECK_NOTHROW(loop->schedule([] {}, 2h));
    }
}

TEST_CASE("no wake-up is lost in 100,000 hand-overs with no timer set") {
    constexpr int kEach = 50'000;
    int total = 0;
    const Owned<TaskLoop> loop{};
    const auto post = [&] {
        for (int i = 0; i < kEach; ++i) {
            runOn(*loop, [&total] { ++total; });
        }
    };
    auto other = std::async(std::launch::async, post);
    post();
    other.get();
    CHECK(total == 2 * kEach);
}

TEST_CASE("with a million tasks queued and a budget of zero, new I/O is still served") {
    constexpr std::size_t kTasks = 1'000'000;
    Connection connection = Connection::open();
    std::size_t ran = 0;
    struct Reader final : Selectable {
        void onReadable() override { ranBeforeRead.trySuccess(*ran); }
        void closeNow() override {}
        Promise<std::size_t> ranBeforeRead = Promise<std::size_t>::unbound();
        const std::size_t* ran = nullptr;
    };
    const auto reader = std::make_shared<Reader>();
    reader->ran = &ran;

    const Owned<TaskLoop> loop{};
    loop->execute([&] {
        loop->selector().registerKey(connection.ours.fd(), reader).setInterestOps(Ops::Read);
        for (std::size_t i = 0; i < kTasks; ++i) {
            loop->execute([&ran] { ++ran; });
        }
        connection.arrive("x");
    });
    CHECK(resultOf(reader->ranBeforeRead.future()) < 64);
}

TEST_CASE("a signal every 10 ms does not put a 100 ms timer off") {
    const auto before = std::signal(SIGUSR1, [](int /*signal*/) {});
    {
        const Owned<TaskLoop> loop{};
        const pthread_t thread = runOn(*loop, ::pthread_self);
        const TimePoint start = now();
        const Future<void> timer = loop->schedule([] {}, 100ms);
        // The signals never stop, so a wait that began again after each would never end.
        while (!timer.await(10ms) && now() < start + kPatience) {
            ::pthread_kill(thread, SIGUSR1);
        }
        CHECK(timer.isSuccess());
        CHECK(now() - start >= 100ms);
    }
    std::signal(SIGUSR1, before);
}

TEST_CASE("a 900 us repeating timer takes about one pass a firing, and is never early") {
    constexpr int kFirings = 50;
    int firings = 0;
    int early = 0;
    const auto passes = Promise<std::uint64_t>::unbound();
    const TimePoint start = now();
    const Owned<TaskLoop> loop{};
    const auto fire = [&] {
        early += now() < start + (++firings * 900us) ? 1 : 0;
        if (firings == kFirings) {
            passes.trySuccess(loop->passCount());
        }
    };
    loop->scheduleAtFixedRate(fire, 900us, 900us);
    CHECK(resultOf(passes.future()) <= kFirings + 5);
    CHECK(runOn(*loop, [&] { return early; }) == 0);
}

TEST_CASE("a loop with a timer of duration::max() serves a client and then sleeps") {
    const Owned<TaskLoop> loop{};
    const Future<void> never = loop->schedule([] {}, Duration::max());
    Peer client{runOn(*loop, [&] { return ch01::startEchoServer(loop->selector(), loopback()); })};
    CHECK(client.roundTrip("hello") == "hello");
    CHECK(isQuiet(*loop));
    CHECK(stateOf(never) == "pending");
}

}  // namespace
}  // namespace eddy::testing

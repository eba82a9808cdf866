// The versions that the lesson tries first. Each test passes by seeing one of them fail.

#include <deque>
#include <mutex>
#include <thread>

#include "hand_executor.hpp"

namespace eddy::testing::plain {
namespace {

// 02.1: The queue

struct CountedMutex {
    void lock() {
        mutex.lock();
        ++timesTaken;
    }
    void unlock() { mutex.unlock(); }

    std::mutex mutex;
    int timesTaken = 0;
};

struct LockedQueue {
    void offer(Task task) {
        const std::scoped_lock lock{mutex};
        tasks.push_back(std::move(task));
    }

    Task poll() {
        const std::scoped_lock lock{mutex};
        if (tasks.empty()) {
            return {};
        }
        Task task = std::move(tasks.front());
        tasks.pop_front();
        return task;
    }

    CountedMutex mutex;
    std::deque<Task> tasks;
};

TEST_CASE("a queue with one lock makes the taker compete for it at every task") {
    LockedQueue queue;
    for (int i = 0; i < 1000; ++i) {
        queue.offer([] {});
    }
    queue.mutex.timesTaken = 0;
    while (Task task = queue.poll()) {
        task();
    }
    CHECK(queue.mutex.timesTaken == 1001);
}

void executeOrCall(EventExecutor& executor, Task task) {
    if (executor.inEventLoop()) {
        task();
    } else {
        executor.execute(std::move(task));
    }
}

TEST_CASE_FIXTURE(HandFixture, "a task that is called at once overtakes those that came first") {
    std::thread{[this] { executeOrCall(*executor, note("write")); }}.join();
    executeOrCall(*executor, note("close"));
    CHECK(after(0s) == Lines{"close", "write"});

    std::thread{[this] { executor->execute(note("write")); }}.join();
    executor->execute(note("close"));
    CHECK(after(0s) == Lines{"write", "close"});
}

// 02.2: The wake-up

struct SleepRace {
    // The loop's two steps.
    void look() { sawTask = queued; }
    void announce() { asleep = true; }

    // The submitter's two steps.
    void add() { queued = true; }
    void ringIfAsleep() { rang = asleep; }

    bool isLost() const { return !sawTask && !rang; }

    bool queued = false;
    bool asleep = false;
    bool sawTask = false;
    bool rang = false;
};

using RaceStep = void (SleepRace::*)();

/// Plays every order of the loop's steps (L) and the submitter's (S), and returns those that lose.
Lines losingOrders(RaceStep loopFirst, RaceStep loopSecond) {
    Lines losing;
    for (const std::string order : {"LLSS", "LSLS", "LSSL", "SLLS", "SLSL", "SSLL"}) {
        SleepRace race;
        RaceStep loop = loopFirst;
        RaceStep submitter = &SleepRace::add;
        for (const char thread : order) {
            const RaceStep step = thread == 'L'
                                      ? std::exchange(loop, loopSecond)
                                      : std::exchange(submitter, &SleepRace::ringIfAsleep);
            std::invoke(step, race);
        }
        if (race.isLost()) {
            losing.push_back(order);
        }
    }
    return losing;
}

TEST_CASE("a loop that looks at the queue before it announces its sleep can lose a wake-up") {
    CHECK(losingOrders(&SleepRace::look, &SleepRace::announce) == Lines{"LSSL"});
    CHECK(losingOrders(&SleepRace::announce, &SleepRace::look).empty());
}

// 02.3: Timers and ioRatio

void runUntilEmpty(LockedQueue& queue) {
    while (Task task = queue.poll()) {
        task();
    }
}

TEST_CASE("a pass that runs tasks until there are none lasts as long as one keeps posting itself") {
    LockedQueue queue;
    int ran = 0;
    std::function<void()> again;
    again = [&] {
        if (++ran < 10'000) {
            queue.offer(again);
        }
    };
    queue.offer(again);
    runUntilEmpty(queue);
    CHECK(ran == 10'000);
}

struct Ticker {
    void runWhileDue(const Clock& clock) {
        while (!stopped && deadline <= clock.now()) {
            task();
            deadline += period;
        }
    }

    Task task;
    Duration period{};
    TimePoint deadline;
    bool stopped = false;
};

TEST_CASE_FIXTURE(HandFixture, "a timer that runs while it is due keeps the loop if it is slow") {
    int ticks = 0;
    Ticker ticker;
    const auto slowTick = [&] {
        clock->advance(2ms);
        ticker.stopped = ++ticks == 1000;
    };
    ticker.task = slowTick;
    ticker.period = 1ms;
    ticker.runWhileDue(*clock);
    CHECK(ticks == 1000);

    ticks = 0;
    const Future<void> timer = executor->scheduleAtFixedRate(slowTick, 0ms, 1ms);
    executor->pass();
    CHECK(ticks == 1);
    timer.cancel();
}

// 02.4: Futures

struct BareFuture {
    void addListener(Task listener) {
        if (done) {
            listener();
        } else {
            listeners.push_back(std::move(listener));
        }
    }

    void complete() {
        done = true;
        for (Task& listener : listeners) {
            listener();
        }
    }

    bool done = false;
    std::vector<Task> listeners;
};

TEST_CASE_FIXTURE(HandFixture, "a bare future calls its listeners on the thread that ends it") {
    const auto sayWhere = [this] { events.add(executor->inEventLoop() ? "loop" : "elsewhere"); };
    BareFuture bare;
    bare.addListener(sayWhere);
    std::thread{[&] { bare.complete(); }}.join();
    CHECK(after(0s) == Lines{"elsewhere"});

    const Promise<void> promise{*executor};
    promise.future().addListener([&](const auto&) { sayWhere(); });
    std::thread{[&] { promise.setSuccess(); }}.join();
    CHECK(after(0s) == Lines{"loop"});
}

TEST_CASE_FIXTURE(HandFixture, "a bare future lets a late listener overtake an earlier one") {
    BareFuture bare;
    bare.addListener([&] { bare.addListener(note("third")); });
    bare.addListener(note("second"));
    bare.complete();
    CHECK(events.take() == Lines{"third", "second"});

    const Promise<void> promise{*executor};
    promise.future().addListener([this](const Future<void>& done) {
        done.addListener([this](const auto&) { events.add("third"); });
    });
    promise.future().addListener([this](const auto&) { events.add("second"); });
    promise.setSuccess();
    CHECK(events.take() == Lines{"second", "third"});
}

// 02.5: Futures that compose

Future<int> doubled(const Future<int>& source) {
    const auto next = Promise<int>::unbound();
    source.addListener([next](const Future<int>& done) {
        if (done.isSuccess()) {
            next.setSuccess(2 * done.sync());
        }
    });
    return next.future();
}

TEST_CASE("a step that forgets about failure loses the cause") {
    const auto source = Promise<int>::unbound();
    const Future<int> byHand = doubled(source.future());
    const Future<int> byThen = source.future().then([](int number) { return 2 * number; });
    source.setFailure(Boom{});
    CHECK(stateOf(byHand) == "future_error");
    CHECK(stateOf(byThen) == "Boom");
}

Future<std::size_t> firstToEnd(const std::vector<Future<void>>& futures) {
    const auto first = Promise<std::size_t>::unbound();
    for (std::size_t i = 0; i < futures.size(); ++i) {
        futures[i].addListener([first, i](const auto&) { first.trySuccess(i); });
    }
    return first.future();
}

/// Races 1,000 requests against a future that stays pending, and counts the results still alive.
template <typename Race>
std::ptrdiff_t leftBehindBy(Race race) {
    const auto serverStops = Promise<void>::unbound();
    std::vector<std::weak_ptr<FutureState>> results;
    for (int i = 0; i < 1000; ++i) {
        const auto reply = Promise<void>::unbound();
        const Future<std::size_t> first = race(std::vector{reply.future(), serverStops.future()});
        results.push_back(sharedState(first).weak_from_this());
        reply.setSuccess();
    }
    return std::ranges::count_if(results, [](const auto& result) { return !result.expired(); });
}

TEST_CASE("a race that leaves its listeners on the losers keeps every result alive") {
    CHECK(leftBehindBy(firstToEnd) == 1000);
    CHECK(leftBehindBy(whenAny<Future<void>>) == 0);
}

// 02.6: Stopping

TEST_CASE("a loop that drains its queue and then closes it accepts a task that never runs") {
    TaskQueue queue{16};
    bool ran = false;
    const auto submit = [&] {
        Task task = [&ran] { ran = true; };
        return queue.offer(task, TaskQueue::Refuse::IfFullOrClosed) == TaskQueue::Answer::Accepted;
    };
    const auto drain = [&] {
        while (Task task = queue.poll()) {
            task();
        }
    };

    SUBCASE("drain, then close") {
        drain();                         // the loop
        const bool accepted = submit();  // another thread
        queue.close();                   // the loop, which now ends
        CHECK((accepted && !ran));
    }
    SUBCASE("close, then drain") {
        CHECK(submit());
        queue.close();
        CHECK_FALSE(submit());
        drain();
        CHECK(ran);
    }
}

// 02.7: Long chains

/// Counts how many calls of `inside` are on the stack at once.
struct DepthGauge {
    void inside(Task work) {
        deepest = std::max(deepest, ++depth);
        work();
        --depth;
    }

    int depth = 0;
    int deepest = 0;
};

TEST_CASE("a chain of bare futures is a recursion as deep as the chain is long") {
    DepthGauge gauge;
    std::vector<BareFuture> chain(1001);
    for (std::size_t i = 0; i < 1000; ++i) {
        chain[i].addListener([&, i] { gauge.inside([&] { chain[i + 1].complete(); }); });
    }
    chain.front().complete();
    CHECK(gauge.deepest == 1000);
}

TEST_CASE_FIXTURE(HandFixture, "the same chain of real futures has a depth that is bounded") {
    const auto depthOfChain = [this](auto newPromise) {
        DepthGauge gauge;
        const Promise<void> first = newPromise();
        Promise<void> last = first;
        for (int i = 0; i < 1000; ++i) {
            const Promise<void> next = newPromise();
            last.future().addListener(
                [&gauge, next](const auto&) { gauge.inside([&] { next.setSuccess(); }); });
            last = next;
        }
        first.setSuccess();
        executor->pass();
        CHECK(stateOf(last.future()) == "success");
        return gauge.deepest;
    };
    CHECK(depthOfChain([this] { return Promise<void>{*executor}; }) == 8);
    CHECK(depthOfChain([] { return Promise<void>::unbound(); }) == 64);
}

}  // namespace
}  // namespace eddy::testing::plain

#include "hand_executor.hpp"

namespace eddy::testing {
namespace {

struct BatchFixture : HandFixture {
    /// Queues tasks that each take a microsecond.
    void queue(int count) {
        for (int i = 0; i < count; ++i) {
            executor->execute([this] {
                ++ran;
                clock->advance(1us);
            });
        }
    }

    int ran = 0;
};

TEST_SUITE_BEGIN("batch");

TEST_CASE_FIXTURE(BatchFixture, "a budget of zero runs 64 tasks: it is not unlimited") {
    queue(200);
    executor->pass(0ns);
    CHECK(ran == 64);
    executor->pass(0ns);
    CHECK(ran == 128);
}

TEST_CASE_FIXTURE(BatchFixture, "the clock is read after every 64th task") {
    queue(500);
    executor->pass(130us);
    CHECK(ran == 192);
}

TEST_CASE_FIXTURE(BatchFixture, "with no budget the queue is drained, new arrivals included") {
    executor->execute([this] { queue(500); });
    executor->pass(std::nullopt);
    CHECK(ran == 500);
}

TEST_CASE_FIXTURE(BatchFixture, "a shutdown ends even a pass that has no budget") {
    queue(500);
    executor->beginShutdown();
    executor->pass(std::nullopt);
    CHECK(ran == 64);
}

TEST_CASE_FIXTURE(BatchFixture, "a pass says whether it ran anything") {
    CHECK_FALSE(executor->pass(0ns));
    queue(1);
    CHECK(executor->pass(0ns));
    executor->executeAfterEventLoopIteration(note("tail"));
    CHECK(executor->pass(0ns));
    CHECK(events.take() == Lines{"tail"});
}

TEST_CASE_FIXTURE(BatchFixture, "tail tasks run after each batch, even one that was cut short") {
    executor->executeAfterEventLoopIteration([this] { events.add(std::to_string(ran)); });
    queue(100);
    executor->pass(0ns);
    CHECK(events.take() == Lines{"64"});
}

TEST_CASE_FIXTURE(BatchFixture, "a due timer joins the back of the queue") {
    executor->schedule(note("timer"), 0s);
    for (int i = 0; i < 64; ++i) {
        executor->execute([] {});
    }
    executor->pass(0s);
    CHECK_MESSAGE(events.take() == Lines{},
                  "a budget of zero is used up, even if the clock stands still");
    CHECK_MESSAGE(executor->pendingTasks() == 1, "the timer waits behind the 64 tasks that ran");
}

TEST_CASE_FIXTURE(BatchFixture,
                  "the budget counts from the start of the pass, and may be met exactly") {
    clock->advance(1h);
    queue(500);
    executor->pass(128us);
    CHECK(ran == 128);
}

TEST_CASE_FIXTURE(BatchFixture, "a due timer is enough for a pass to run") {
    executor->schedule(note("timer"), 0s);
    CHECK(executor->pass(0ns));
    CHECK(events.take() == Lines{"timer"});
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(BatchFixture, "a task that throws is logged, and the next one runs") {
    const LogCapture log;
    executor->execute([] { throw Boom{}; });
    executor->execute(note("next"));
    CHECK(after(0s) == Lines{"next"});
    CHECK(log.lines() == Lines{"a task threw Boom: boom"});
}

}  // namespace
}  // namespace eddy::testing

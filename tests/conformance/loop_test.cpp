// What a loop does with no channel.

#include "loop_fixture.hpp"
#include "replay.hpp"

namespace eddy::testing {
namespace {

void countInBatches(Journal& trace, int ioRatio) {
    constexpr int kTasks = 200;
    trace.add("test case ioRatio=" + std::to_string(ioRatio));
    const auto done = Promise<void>::unbound();
    int ran = 0;
    bool tailQueued = false;
    const auto tail = [&] {
        tailQueued = false;
        trace.add("tail passEnded ran=" + std::to_string(ran));
        if (ran == kTasks) {
            done.trySuccess();
        }
    };
    NioEventLoopGroup group{1, {.name = "worker", .ioRatio = ioRatio}};
    NioEventLoop& loop = group.next();
    loop.execute([&] {
        for (int i = 0; i < kTasks; ++i) {
            loop.execute([&] {
                ++ran;
                if (!std::exchange(tailQueued, true)) {
                    loop.executeAfterEventLoopIteration(tail);
                }
            });
        }
    });
    resultOf(done.future());
}

void spin(Journal& trace, const std::string& label, int taskAt) {
    trace.add("test case " + label);
    const auto done = Promise<void>::unbound();
    NioEventLoop* armed = nullptr;
    std::uint64_t rebuilds = 0;
    int answers = 0;
    const auto strategy = [&](bool hasTasks) {
        if (armed == nullptr || done.future().isDone()) {
            return defaultSelectStrategy(hasTasks);
        }
        if (std::exchange(rebuilds, armed->rebuildCount()) != armed->rebuildCount()) {
            trace.add("loop rebuilt after=" + std::to_string(answers));
        }
        if (++answers == taskAt) {
            armed->execute([] {});
        }
        if (answers == 1100) {
            done.trySuccess();
        }
        return SelectAction::Poll;
    };
    NioEventLoopGroup group{1, {.name = "worker", .selectStrategy = strategy}};
    NioEventLoop& loop = group.next();

    // Armed a whole pass later, when the ring of the doorbell that these calls cause has been
    // heard.
    Hold hold{loop};
    loop.executeAfterEventLoopIteration(
        [&] { loop.executeAfterEventLoopIteration([&] { armed = &loop; }); });
    hold.release();
    resultOf(done.future());
}

TEST_CASE_FIXTURE(Replay, "21: batches of tasks") {
    for (const int ioRatio : {50, 1, 100}) {
        countInBatches(trace, ioRatio);
    }
    CHECK(events() == expectation("21-task-batches"));
}

TEST_CASE_FIXTURE(Replay, "22: the rebuild") {
    spin(trace, "undisturbed", -1);
    spin(trace, "task-at-300", 300);
    CHECK(events() == expectation("22-selector-rebuild"));
}

}  // namespace
}  // namespace eddy::testing

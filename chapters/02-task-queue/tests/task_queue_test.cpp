#include <thread>

#include <eddy/detail/task_queue.hpp>

#include "testing/intrusion.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using Answer = TaskQueue::Answer;
using Refuse = TaskQueue::Refuse;

struct QueueFixture {
    Answer offer(int number, Refuse refuse = Refuse::IfFullOrClosed) {
        Task task = [this, number] { ran.push_back(number); };
        const Answer answer = queue.offer(task, refuse);
        CHECK_MESSAGE(static_cast<bool>(task) == (answer != Answer::Accepted),
                      "a task that is refused stays with its owner");
        return answer;
    }

    std::vector<int> runAll() {
        while (Task task = queue.poll()) {
            task();
        }
        return std::exchange(ran, {});
    }

    TaskQueue queue{3};
    std::vector<int> ran;
};

TEST_SUITE_BEGIN("queue");

TEST_CASE_FIXTURE(QueueFixture, "tasks come out in order, also those offered in mid-batch") {
    CHECK_FALSE(queue.poll());
    offer(1);
    offer(2);
    queue.poll()();
    offer(3);
    CHECK(queue.size() == 2);
    CHECK(runAll() == std::vector{1, 2, 3});
    CHECK(queue.size() == 0);
    CHECK(queue.taken() == 3);
}

TEST_CASE_FIXTURE(QueueFixture, "a full queue refuses only what may be refused, until one leaves") {
    for (const int number : {1, 2, 3}) {
        CHECK(offer(number) == Answer::Accepted);
    }
    CHECK(offer(4) == Answer::Full);
    queue.poll()();
    CHECK(offer(5) == Answer::Accepted);
    CHECK(offer(6, Refuse::IfClosed) == Answer::Accepted);
    CHECK(runAll() == std::vector{1, 2, 3, 5, 6});
}

TEST_CASE_FIXTURE(QueueFixture, "a closed queue keeps its tasks, and takes only follow-up work") {
    offer(1);
    queue.close();
    CHECK(offer(2) == Answer::Closed);
    CHECK(offer(3, Refuse::IfClosed) == Answer::Closed);
    CHECK(offer(4, Refuse::Never) == Answer::Accepted);
    CHECK(runAll() == std::vector{1, 4});
}

TEST_CASE("a queue holds nothing of a task that was taken, and frees those that were not") {
    const auto held = std::make_shared<int>();
    std::optional<TaskQueue> queue{std::in_place, 16};
    for (int i = 0; i < 3; ++i) {
        Task task = [held] {};
        queue->offer(task, Refuse::Never);
    }
    queue->poll();
    CHECK(held.use_count() == 3);
    queue.reset();
    CHECK(held.use_count() == 1);
}

TEST_CASE("every task that four threads offer comes out once, in that thread's order") {
    constexpr int kEach = 20'000;
    TaskQueue queue{std::numeric_limits<std::size_t>::max()};
    std::array<int, 4> seen{};
    int outOfOrder = 0;
    std::vector<std::jthread> threads;
    threads.reserve(seen.size());
    for (int& next : seen) {
        threads.emplace_back([&queue, &outOfOrder, &next] {
            for (int i = 0; i < kEach; ++i) {
                Task task = [&outOfOrder, &next, i] { outOfOrder += next++ == i ? 0 : 1; };
                queue.offer(task, Refuse::Never);
            }
        });
    }
    waitUntil("every task had been taken", [&] {
        while (Task task = queue.poll()) {
            task();
        }
        return queue.taken() == seen.size() * kEach;
    });
    CHECK(outOfOrder == 0);
    CHECK(std::ranges::count(seen, kEach) == 4);
}

TEST_CASE_FIXTURE(QueueFixture, "a queue that is both full and closed says that it is closed") {
    for (const int number : {1, 2, 3}) {
        offer(number);
    }
    CHECK_FALSE(queue.isClosed());
    queue.close();
    CHECK(queue.isClosed());
    CHECK(offer(4) == Answer::Closed);
    CHECK(offer(5, Refuse::Never) == Answer::Accepted);
    CHECK(queue.size() == 4);
}

#ifndef EDDY_THREAD_SANITIZER
struct ContestedQueue : TaskQueue, OnOwnPages {
    ContestedQueue() : TaskQueue{1} {}

    bool accepts() {
        Task task = [] {};
        return offer(task, Refuse::IfFullOrClosed) == Answer::Accepted;
    }
};

TEST_CASE("of two offers for the last place, one is refused") {
    const auto queue = std::make_unique<ContestedQueue>();
    std::atomic<int> accepted{0};
    {
        const Intrusion rival{*queue, [&] { accepted += queue->accepts() ? 1 : 0; }};
        accepted += queue->accepts() ? 1 : 0;
    }
    CHECK(accepted.load() == 1);
}

TEST_CASE("no task slips in behind a close") {
    const auto queue = std::make_unique<ContestedQueue>();
    std::size_t sizeAtClose = 0;
    {
        const Intrusion rival{*queue, [&] {
                                  queue->close();
                                  sizeAtClose = queue->size();
                              }};
        queue->accepts();
    }
    CHECK_MESSAGE(queue->size() == sizeAtClose, "the loop has gone, and will never run that task");
}
#endif

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

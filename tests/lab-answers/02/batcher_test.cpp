#include "batcher.hpp"

#include <thread>

#include "hand_executor.hpp"
#include "loop_fixture.hpp"
#include "task_loop.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using ch02::Batcher;

/// Batches of up to 3 letters, which linger for 10 ms. Each is noted as one word.
struct BatcherFixture : HandFixture {
    BatcherFixture() {
        batcher.emplace(*executor, 3, 10ms, [this, owned = sinkOwns](const Batcher::Batch& batch) {
            std::string word;
            for (const std::string& letter : batch) {
                word += letter;
            }
            events.add(word);
            std::exchange(onceInSink, [] {})();
        });
    }

    void add(std::string_view letters) {
        for (const char letter : letters) {
            batcher->add({letter});
        }
    }

    std::shared_ptr<int> sinkOwns = std::make_shared<int>();
    std::function<void()> onceInSink = [] {};
    std::optional<Batcher> batcher;
};

TEST_SUITE_BEGIN("batcher");

TEST_CASE_FIXTURE(BatcherFixture, "a full batch goes in the next pass, and never inside add") {
    add("ab");
    CHECK(after(0s).empty());
    add("c");
    CHECK(events.take().empty());
    CHECK(after(0s) == Lines{"abc"});
    CHECK_MESSAGE(after(1h).empty(), "there is no empty batch");
}

TEST_CASE_FIXTURE(BatcherFixture, "a short batch goes when its oldest item has lingered") {
    add("a");
    CHECK(after(6ms).empty());
    add("b");
    CHECK(after(3ms).empty());
    CHECK(after(1ms) == Lines{"ab"});
    add("c");
    CHECK(after(9ms).empty());
    CHECK(after(1ms) == Lines{"c"});
}

TEST_CASE_FIXTURE(BatcherFixture, "a burst is cut into full batches, and the rest lingers") {
    add("abcdefgh");
    CHECK(after(0s) == Lines{"abc", "def"});
    CHECK(after(10ms) == Lines{"gh"});
}

TEST_CASE_FIXTURE(BatcherFixture,
                  "what a full batch leaves behind lingers from when it was added") {
    add("ab");
    after(4ms);
    add("cd");
    CHECK(after(3ms) == Lines{"abc"});
    CHECK_MESSAGE(after(6ms).empty(), "the deadline of 'a' is not that of 'd'");
    CHECK_MESSAGE(after(1ms) == Lines{"d"}, "'d' was added 10 ms ago");
}

TEST_CASE_FIXTURE(BatcherFixture, "a flood of items is not a flood of tasks") {
    std::thread{[this] { add(std::string(3000, 'x')); }}.join();
    CHECK(executor->pendingTasks() <= 2);
    CHECK(after(0s).size() == 1000);
}

TEST_CASE_FIXTURE(BatcherFixture, "a long backlog does not overrun a pass's budget") {
    add(std::string(3000, 'x'));
    executor->pass(0s);
    const std::size_t delivered = events.take().size();
    CHECK((delivered >= 1 && delivered <= 64));
    CHECK(after(0s).size() == 1000 - delivered);
}

TEST_CASE_FIXTURE(BatcherFixture, "the sink may add") {
    onceInSink = [this] { add("xyz"); };
    add("abcd");
    CHECK(after(0s) == Lines{"abc", "dxy"});
    CHECK(after(10ms) == Lines{"z"});
}

TEST_CASE_FIXTURE(BatcherFixture, "a sink that throws loses only its own batch") {
    const LogCapture log;
    onceInSink = [] { throw Boom{}; };
    add("abcdefg");
    CHECK(after(0s) == Lines{"abc", "def"});
    CHECK(after(10ms) == Lines{"g"});
}

TEST_CASE_FIXTURE(BatcherFixture,
                  "a batcher that is destroyed sends what it had, in a later task") {
    add("a");
    after(0s);
    add("b");
    batcher.reset();
    CHECK(events.take().empty());
    CHECK(after(0s) == Lines{"ab"});
    CHECK_MESSAGE(sinkOwns.use_count() == 1, "a timer or a task still holds the sink");
    CHECK(after(1h).empty());
}

TEST_CASE_FIXTURE(BatcherFixture, "the sink may destroy the batcher") {
    onceInSink = [this] { batcher.reset(); };
    add("abcdefg");
    CHECK(after(0s) == Lines{"abc", "def", "g"});
}

TEST_CASE("every item of four threads comes once, on the executor, in its thread's order") {
    constexpr int kEach = 2000;
    std::array<int, 4> next{};
    std::atomic<int> good{0};
    const Owned<ch02::TaskLoop> loop;
    {
        Batcher batcher{*loop, 7, 1h, [&](const Batcher::Batch& batch) {
                            for (const std::string& item : batch) {
                                const std::size_t number = std::stoul(item);
                                const bool inOrder =
                                    std::cmp_equal(next.at(number % 4)++, number / 4);
                                good += inOrder && loop->inEventLoop() && batch.size() <= 7 ? 1 : 0;
                            }
                        }};
        std::array<std::jthread, 4> threads;
        for (std::size_t thread = 0; thread < threads.size(); ++thread) {
            threads.at(thread) = std::jthread{[&batcher, thread] {
                for (std::size_t i = 0; i < kEach; ++i) {
                    batcher.add(std::to_string((4 * i) + thread));
                }
            }};
        }
    }
    waitUntil("the loop had nothing left to do",
              [&] { return runOn(*loop, [&] { return loop->pendingTasks() == 0; }); });
    CHECK(good.load() == 4 * kEach);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing

#include <array>
#include <memory>
#include <thread>

#include <eddy/detail/messages.hpp>
#include <eddy/detail/timed_wait.hpp>
#include <eddy/detail/unique_function.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a message of the wrong type names both types") {
    const Message message{42};
    CHECK(message.as<int>() == 42);
    CHECK(errorFrom([&] { message.as<std::string>(); }) ==
          "MessageTypeException: expected string but got int");
}

TEST_CASE("a message destroys its value once, whether it is small or large") {
    const auto value = std::make_shared<int>();
    {
        Message small{value};
        Message large{std::array{value, value, value, value}};
        const Message moved = std::move(large);
        CHECK(value.use_count() == 6);
        small = Message{1};
        CHECK(value.use_count() == 5);
    }
    CHECK(value.use_count() == 1);
}

TEST_CASE("a unique function can own something that cannot be copied") {
    int sum = 0;
    UniqueFunction<int> add = [&sum, own = std::make_unique<int>(40)](int n) { sum = *own + n; };
    UniqueFunction<int> moved = std::move(add);
    moved(2);
    CHECK(sum == 42);
}

TEST_CASE("a delay clamps where chrono would overflow") {
    const TimePoint start{5s};
    CHECK(Delay{std::chrono::hours::max()}.after(start) == kNever);
    CHECK(Delay{-1s}.after(start) == start);
    CHECK(Delay{1.5ms}.length() == 1500us);
}

TEST_CASE("a wait with a very far limit sleeps until it is woken") {
    for (const Delay limit : {Delay{Duration::max()}, Delay{std::chrono::years{250}}}) {
        std::mutex mutex;
        std::condition_variable signal;
        bool ready = false;
        std::unique_lock lock{mutex};
        const std::jthread waker{[&] {
            const std::scoped_lock onceItSleeps{mutex};
            ready = true;
            signal.notify_one();
        }};
        CHECK(timedWait(signal, lock, limit, [&] { return ready; }));
        lock.unlock();
    }
}

TEST_CASE("quoted bytes are safe to show on a terminal") {
    CHECK(quote("a\"\\\r\n\x1b\xff") == R"("a\"\\\r\n\x1b\xff")");
}

TEST_CASE("any exception can be described, and asked for its class") {
    const std::exception_ptr boom = std::make_exception_ptr(Boom{});
    CHECK(describe(boom) == "Boom: boom");
    CHECK(describe(std::make_exception_ptr(7)) == "a thrown int");
    CHECK(holds<std::runtime_error>(boom));
    CHECK_FALSE(holds<std::logic_error>(boom));
}

TEST_CASE("the log goes to the sink that was set last") {
    const LogCapture outer;
    {
        const LogCapture inner;
        detail::log(LogLevel::Info, "one");
        CHECK(inner.lines() == Lines{"one"});
    }
    detail::log(LogLevel::Info, "two");
    CHECK(outer.lines() == Lines{"two"});
}

TEST_CASE("a program's own text reaches the sink a line at a time") {
    const LogCapture log;
    addToLog(LogLevel::Info, "one");
    addToLog(LogLevel::Error, "two\n\nthree\n");
    CHECK(log.lines() == Lines{"one", "two", "", "three"});
}

}  // namespace
}  // namespace eddy::testing

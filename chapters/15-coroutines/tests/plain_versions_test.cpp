// The first tries that the lesson shows, each with the input that breaks it.

#include "callback_login.hpp"
#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

// NOLINTBEGIN(readability-convert-member-functions-to-static): they are called on an object

// Part 1: a promise type and an awaiter.

/// What a coroutine returns if it starts at once, and nobody waits for it.
struct Detached {
    struct promise_type {
        Detached get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { std::terminate(); }
    };
};

template <typename T>
struct PlainAwaiter {
    explicit PlainAwaiter(Future<T> awaited) : future{std::move(awaited)} {}

    bool await_ready() const { return future.isDone(); }
    void await_suspend(std::coroutine_handle<> suspended) const {
        future.addListener([suspended](const Future<T>&) { suspended.resume(); });
    }
    T await_resume() const { return future.sync(); }

    Future<T> future;
};

Detached addUp(Future<int> first, Future<int> second, Journal& events) {
    events.add("started");
    const int a = co_await PlainAwaiter{first};
    const int b = co_await PlainAwaiter{second};
    events.add("the sum is " + std::to_string(a + b));
}

struct PlainCoroutineRig {
    Journal events;
    Promise<int> first = Promise<int>::unbound();
    Promise<int> second = Promise<int>::unbound();
};

TEST_CASE_FIXTURE(PlainCoroutineRig, "a coroutine returns at a wait, and a listener resumes it") {
    addUp(first.future(), second.future(), events);
    events.add("returned");
    first.setSuccess(1);
    second.setSuccess(2);
    CHECK(events.lines() == Lines{"started", "returned", "the sum is 3"});
}

TEST_CASE_FIXTURE(PlainCoroutineRig, "a reference parameter is not a copy") {
    const auto greet = [](const std::string& name, Future<int> wait, Journal& out) -> Detached {
        co_await PlainAwaiter{wait};
        out.add("hello, " + name);
    };
    std::string name = "Ada";
    greet(name, first.future(), events);
    name = "somebody else";  // had it been a temporary, it would have been destroyed by now
    first.setSuccess(0);
    CHECK(events.lines() == Lines{"hello, somebody else"});
}

TEST_CASE_FIXTURE(PlainCoroutineRig, "a lambda's captures go with the lambda, and not the frame") {
    [capture = Witness{events, "the capture is"}](Future<int> wait, Journal& out) -> Detached {
        co_await PlainAwaiter{wait};
        out.add("resumed");  // to touch `capture` here would be to use what has been destroyed
    }(first.future(), events);
    first.setSuccess(0);
    CHECK(events.lines() == Lines{"the capture is gone", "resumed"});
}

// Part 2: calls.

/// A coroutine that another can await. Each side resumes the other.
struct PlainCall {
    struct promise_type {
        PlainCall get_return_object() {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_never final_suspend() const noexcept {
            caller.resume();
            return {};
        }
        void return_void() {}
        void unhandled_exception() { std::terminate(); }

        std::coroutine_handle<> caller;
    };

    bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> caller) const {
        callee.promise().caller = caller;
        callee.resume();
    }
    void await_resume() const {}

    std::coroutine_handle<promise_type> callee;
};

// NOLINTEND(readability-convert-member-functions-to-static)

PlainCall doNothing() {
    co_return;
}

Detached callInALoop(int times, std::intptr_t& growth) {
    const std::intptr_t start = stackPosition();
    for (int i = 0; i < times; ++i) {
        co_await doNothing();
    }
    growth = start - stackPosition();
}

TEST_CASE("a loop of calls that each resume their caller is a recursion") {
    std::intptr_t growth = 0;
    callInALoop(1000, growth);
    CHECK(growth > 1000 * 32);  // bytes
}

TEST_CASE_FIXTURE(PlainCoroutineRig,
                  "a coroutine that completes a promise runs another inside it") {
    const auto finish = [](Promise<int> last, Journal& out) -> Detached {
        out.add("half way through a change");
        last.setSuccess(2);
        out.add("the change is whole");
        co_return;
    };
    first.setSuccess(1);
    addUp(first.future(), second.future(), events);
    finish(second, events);
    CHECK(events.lines() ==
          Lines{"started", "half way through a change", "the sum is 3", "the change is whole"});
}

// Part 3: futures.

TEST_CASE_FIXTURE(PlainCoroutineRig, "a plain awaiter moves its coroutine to another thread") {
    events.nameThreads();
    NioEventLoopGroup loops{2};
    const Promise<int> elsewhere{loops.at(1)};
    first.setSuccess(1);
    runOn(loops.at(0), [&] { addUp(first.future(), elsewhere.future(), events); });
    elsewhere.setSuccess(2);
    events.await("the sum");
    CHECK(contains(events.lines().front(), loops.at(0).name()));
    CHECK(contains(events.lines().back(), loops.at(1).name()));
}

// Part 4: time-outs.

TEST_CASE_FIXTURE(StageFixture, "a time-out that only stops waiting leaves the work running") {
    const Future<void> work = spawn(*loop, [this]() -> Coroutine<> {
        co_await sleepFor(2s);
        events.add("the member is online");
    });
    const Future<void> timer = loop->schedule([] {}, 1s);
    whenAny(std::vector{work, timer}).then([this](std::size_t) { events.add("timed out"); });
    CHECK(after(2s) == Lines{"timed out", "the member is online"});
}

TEST_CASE("the callback login takes in a member whose connection has timed out") {
    ch15::Club club{.limit = 1s, .directory = {2s, ch15::Directory::LookUps::CanBeWithdrawn}};
    EmbeddedChannel embedded{std::make_shared<ch15::CallbackLogin>(club)};
    embedded.peerSends(std::string{"ada"}, std::string{"ada"});
    embedded.advanceTimeBy(1h);
    CHECK_FALSE(embedded.channel().isOpen());
    CHECK(club.online.count("ada") == 1);
}

// Part 5: reading.

struct PlainInlet final : ChannelHandler {
    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        messages.push_back(std::move(message));
        if (reader != nullptr) {
            reader->wake();
        }
    }

    std::deque<Message> messages;
    Fiber* reader = nullptr;
};

TEST_CASE("a plain queue keeps all that a peer sends while its coroutine is busy") {
    const auto inlet = std::make_shared<PlainInlet>();
    EmbeddedChannel embedded{inlet};
    for (int i = 0; i < 1000; ++i) {
        embedded.peerSends(i);
    }
    CHECK(inlet->messages.size() == 1000);
}

// Part 6: writing.

TEST_CASE_FIXTURE(StageFixture,
                  "a writer that flushes at once never waits for a peer that is fast") {
    EmbeddedChannel embedded;
    const auto stream = [&](Channel& channel) -> Coroutine<> {
        for (int i = 0; i < 1000; ++i) {
            co_await channel.writeAndFlush(i, channel.newPromise());
        }
    };
    loop->execute([this] { events.add("a neighbour"); });
    stage.start("the stream", stream(embedded.channel()));
    CHECK(after(0s) == Lines{"the stream returned", "a neighbour"});
}

}  // namespace
}  // namespace eddy::testing

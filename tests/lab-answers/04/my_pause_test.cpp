#include <thread>

#include <eddy/detail/transport.hpp>

#include "hand_executor.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// A connected transport with no socket. A real one changes its key in `updateReading`.
struct Watched final : TransportOwner, Transport, std::enable_shared_from_this<Watched> {
    Watched() : Transport{static_cast<TransportOwner&>(*this)} { establish({}, {}); }

    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void doRegister() override {}
    void doClose(Task done) override { done(); }
    void updateReading() override { keyWantsInput = isReading(); }
    void onRead(Message&& /*message*/) override { whenRead(); }

    bool keyWantsInput = false;
    std::function<void()> whenRead = [] {};
};

/// The test's own thread is the channel's loop. `after(0s)` runs a pass, and returns what the tasks
/// made by `note("text")` have noted. `channel->deliver(1)` is a message that has been read.
struct MyPauseFixture : HandFixture {
    MyPauseFixture() { channel->registerChannel(*executor); }

    std::shared_ptr<Watched> channel = std::make_shared<Watched>();
};

// lab: begin tests
TEST_CASE_FIXTURE(MyPauseFixture, "pauses are counted, once each, and the key follows") {
    channel->beginRead();
    ReadPause first = channel->pauseReading();
    CHECK_FALSE(channel->keyWantsInput);
    ReadPause second = channel->pauseReading();
    first.release();
    first.release();
    CHECK_FALSE(channel->isReading());
    second = channel->pauseReading();
    second.release();
    CHECK(channel->keyWantsInput);
}

TEST_CASE_FIXTURE(MyPauseFixture, "a release on another thread takes effect on the loop") {
    channel->beginRead();
    std::thread{[pause = channel->pauseReading()]() mutable { pause.release(); }}.join();
    CHECK_FALSE(channel->isReading());
    after(0s);
    CHECK(channel->keyWantsInput);
}

TEST_CASE_FIXTURE(MyPauseFixture, "the end of a pause asks for nothing") {
    channel->pauseReading().release();
    CHECK_FALSE(channel->isReading());
}

TEST_CASE_FIXTURE(MyPauseFixture, "with autoRead off, each request brings one message") {
    channel->beginRead();
    channel->setAutoRead(false);
    CHECK_FALSE(channel->keyWantsInput);
    channel->beginRead();
    channel->whenRead = [this] { channel->beginRead(); };
    channel->deliver(1);
    CHECK(channel->keyWantsInput);
}

TEST_CASE_FIXTURE(MyPauseFixture, "what waits for the resumption runs later, and before any read") {
    channel->beginRead();
    ReadPause pause = channel->pauseReading();
    channel->whenResumed(note("resumed"));
    pause.release();
    CHECK(events.take().empty());
    CHECK_FALSE(channel->isReading());
    pause = channel->pauseReading();
    CHECK(after(0s).empty());
    pause.release();
    CHECK(after(0s) == Lines{"resumed"});
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing

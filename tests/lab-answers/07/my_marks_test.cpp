#include <thread>

#include <eddy/detail/pending_bytes.hpp>

#include "probe.hpp"

namespace eddy::testing {
namespace {

/// `events.count("Changed")` is the number of events so far. The test's thread is the loop, and
/// `embedded.runPendingTasks()` runs what other threads have queued.
struct MyMarksFixture : ProbeFixture {
    void setMarks(std::size_t low, std::size_t high) {
        OptionRequest request{option::kWriteBufferWaterMark, WriteBufferWaterMark{low, high}};
        pending.serve(request);
    }

    struct Listener final : ChannelHandler {
        explicit Listener(MyMarksFixture& owner) : fixture{&owner} {}
        void channelWritabilityChanged(ChannelHandlerContext& /*ctx*/) override {
            fixture->whenChanged();
        }
        MyMarksFixture* fixture;
    };

    /// It runs inside each event.
    std::function<void()> whenChanged = [] {};
    EmbeddedChannel embedded{probe("P", "channelWritabilityChanged"),
                             std::make_shared<Listener>(*this)};
    PendingBytes pending{embedded.channel().unsafe()};
};

// lab: begin tests
TEST_CASE_FIXTURE(MyMarksFixture, "it changes past each mark, and not at it") {
    setMarks(400, 600);
    pending.add(600);
    CHECK(pending.isWritable());
    pending.add(1);
    CHECK_FALSE(pending.isWritable());
    pending.subtract(201);
    CHECK_FALSE(pending.isWritable());
    pending.subtract(1);
    CHECK(pending.isWritable());
}

TEST_CASE_FIXTURE(MyMarksFixture, "bytes in transit count with the rest, both ways") {
    setMarks(400, 600);
    pending.add(100);
    pending.addInTransit(501);
    CHECK_FALSE(pending.isWritable());
    pending.subtract(100);
    CHECK_FALSE(pending.isWritable());
    std::thread{[this] { pending.subtractInTransit(501); }}.join();
    CHECK_FALSE(pending.isWritable());
    embedded.runPendingTasks();
    CHECK(pending.isWritable());
}

TEST_CASE_FIXTURE(MyMarksFixture, "an event finds its change made, and a closed channel has none") {
    whenChanged = [this] { CHECK_FALSE(pending.isWritable()); };
    pending.add(kMiB);
    pending.add(kMiB);
    embedded.channel().close();
    pending.subtract(2 * kMiB);
    CHECK(events.count("Changed") == 1);
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing

#include "served.hpp"

namespace eddy::testing {
namespace {

/// A real connection, and one executor. `Hold hold{executor}` stops that until `hold.release()`,
/// and `served.onLoop(...)` runs code on the loop. A `Probe` notes its callbacks in `events`.
struct MyStandInFixture : ProbeFixture {
    /// Adds `handler` on the executor, and then a probe "Z" on the loop, at which errors end.
    template <typename Handler>
    void offload(std::shared_ptr<Handler> handler,
                 const std::string& wantedByZ = "exceptionCaught") {
        served.onLoop([&] {
            child.pipeline().addLast(group, "X", handler).addLast(lastProbe("Z", wantedByZ));
        });
        catchUp();
    }

    /// Lets work go to the executor and back, several times. Nothing may be holding either.
    void catchUp() {
        for (int round = 0; round < 3; ++round) {
            settle(executor);
            settle(served.loop);
        }
    }

    LogCapture log;
    DefaultEventExecutorGroup group{1};
    EventExecutor& executor = group.next();
    Served<NioServerSocketChannel> served{[](Channel&) {}};
    Channel& child = *served.child;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyStandInFixture, "no callback runs while the executor is held") {
    offload(probe("X", "*"));
    events.take();
    Hold hold{executor};
    served.onLoop([this] {
        child.pipeline().fireChannelWritabilityChanged();
        child.pipeline().fireExceptionCaught(std::make_exception_ptr(Boom{}));
        child.flush();
        child.close();
    });
    CHECK(events.take().empty());
    CHECK(child.isOpen());
    hold.release();
    catchUp();
}

TEST_CASE_FIXTURE(MyStandInFixture, "bytes count while they wait, in either direction") {
    offload(probe("X", "", [](auto&, auto&&) {}));
    Hold hold{executor};
    served.onLoop([this] {
        child.pipeline().fireChannelRead(bytesOf(pattern(kMiB)));
        CHECK_FALSE(child.unsafe().isReading());
        child.writeAndFlush(bytesOf(pattern(1000)));
        CHECK(child.pendingWriteBytes() >= 1000);
    });
    hold.release();
    catchUp();
    CHECK(child.pendingWriteBytes() == 0);
}

TEST_CASE_FIXTURE(MyStandInFixture, "each exception goes where it would from the loop") {
    struct Thrower final : Probe {
        using Probe::Probe;
        void channelReadComplete(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
        void write(ChannelHandlerContext& /*ctx*/, Message&& /*message*/,
                   const ChannelPromise& /*promise*/) override {
            throw Boom{};
        }
        void handlerRemoved(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
    };
    offload(std::make_shared<Thrower>(events, "X", "exceptionCaught"));
    child.pipeline().fireChannelReadComplete();
    catchUp();
    CHECK(events.take() == Lines{"X exceptionCaught Boom", "Z exceptionCaught Boom"});
    CHECK(outcomeOf(child.write(1, child.newPromise())) == "Boom");
    child.pipeline().remove("X");
    catchUp();
    CHECK(events.take() == Lines{"Z exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(MyStandInFixture, "a handler whose handlerAdded throws is removed") {
    struct Unwilling final : ChannelHandler {
        void handlerAdded(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
    };
    offload(std::make_shared<Unwilling>());
    served.onLoop([this] { CHECK(child.pipeline().names() == Lines{"Probe#0"}); });
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing

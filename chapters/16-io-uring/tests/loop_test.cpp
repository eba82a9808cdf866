#include "ring_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(RingRig, "a loop on a ring sleeps, and wakes for a task and for a timer") {
    CHECK(play([this] { loop.schedule([this] { events.add("timer"); }, 1h); }).empty());
    CHECK(fallsAsleep());
    clock->advance(1h);
    CHECK(play([] {}) == Lines{"timer"});
}

TEST_CASE_FIXTURE(StreamRig, "a shutdown waits for its buffers, past any time-out") {
    play([this] { send("lent", "w1"); });
    requests();
    play([this] { ring.missCancels(3); });
    CHECK(loop.shutdownGracefully(0s, 0s).await(kPatience));
    CHECK(std::ranges::count(ring.takeRequests(), "cancel send") > 1);
    CHECK(ring.running("send") + ring.running("receive") + ring.running("doorbell") == 0);
    CHECK(events.take() == Lines{"w1 ClosedChannelException", "P channelInactive"});
}

TEST_CASE_FIXTURE(StreamRig, "the loop keeps a channel alive, until its close has finished") {
    const std::weak_ptr<Channel> watch = channel;
    play([this] {
        ring.holdCancels();
        std::exchange(channel, nullptr)->close();
    });
    CHECK_FALSE(watch.expired());
    play([this] {
        ring.answerCancel(0);
        ring.answer("receive", -ECANCELED);
    });
    CHECK(watch.expired());
}

TEST_CASE_FIXTURE(RingRig, "a channel of the other transport is refused, with the reason") {
    const auto connectOn = [](Bootstrap bootstrap) {
        return errorFrom([&] { resultOf(bootstrap.handler([](Channel&) {}).connect(loopback())); });
    };
    NioEventLoopGroup epoll{1};
    CHECK(contains(connectOn(Bootstrap{loop}.channel<NioSocketChannel>()), "needs a NioEventLoop"));
    CHECK(contains(connectOn(Bootstrap{epoll}.channel<IoUringSocketChannel>()),
                   "needs an IoUringEventLoop"));
}

TEST_CASE_FIXTURE(RingRig, "the answer for an abandoned connect is not taken for the next one's") {
    const Socket target = Socket::listeningOn(loopback());
    const auto client = std::make_shared<IoUringSocketChannel>();
    ChannelPromise first;
    play([&] {
        ring.holdCancels();
        client->unsafe().registerChannel(loop);
        client->connect(target.localAddress(), first = client->newPromise());
    });
    play([&] {
        first.tryFailure(Boom{});
        client->connect(target.localAddress(), watched("second", *client));
    });
    CHECK(requests() == Lines{"writable", "cancel writable"});
    CHECK(play([this] {
              ring.answer("writable", POLLOUT);
              ring.answerCancel(-ENOENT);
          }).empty());
    CHECK(play([this] { ring.answer("writable", POLLOUT); }) == Lines{"second success"});
    CHECK(requests() == Lines{"writable", "receive"});
    stop();
}

}  // namespace
}  // namespace eddy::testing

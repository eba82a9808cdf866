// How channels begin and end.

#include "replay.hpp"
#include "served.hpp"
#include "support/dead_ends.hpp"

namespace eddy::testing {
namespace {

Replay::Fill watchedProbe(Replay& replay) {
    return [&replay](ChannelPipeline& pipeline) {
        replay.watch("closeFuture", pipeline.channel().closeFuture());
        pipeline.addLast(replay.probe("P", "*"));
    };
}

ServerBootstrap probedListener(Replay& replay, const std::string& wanted) {
    return replay.server([](ChannelPipeline&) {}).handler([&replay, wanted](Channel& listener) {
        listener.pipeline().addLast(replay.probe("S", wanted));
    });
}

std::shared_ptr<Channel> connectClient(Replay& replay, const SocketAddress& target) {
    const Hold hold{replay.worker.next()};
    replay.trace.add("test connect");
    const ChannelFuture connected =
        Bootstrap{replay.worker}
            .channel<TestedChannel>()
            .handler([&](Channel& channel) { channel.pipeline().addLast(replay.probe("P", "*")); })
            .connect(target);
    replay.watch("connectFuture", connected);
    replay.watch("closeFuture", connected.channel()->closeFuture());
    return connected.channel();
}

TEST_CASE_FIXTURE(Replay, "01: a server's life") {
    Hold hold{boss.next()};
    trace.add("test bind");
    const ChannelFuture bound = probedListener(*this, "*").bind(loopback());
    watch("bindFuture", bound);
    watch("closeFuture", bound.channel()->closeFuture());
    hold.release();
    await("S read");
    connect(*bound.channel());
    awaitChild();
    trace.add("test close");
    bound.channel()->close(watched("closePromise", *bound.channel()));
    await("handlerRemoved");
    CHECK(events() == expectation("01-server-lifecycle"));
}

TEST_CASE_FIXTURE(Replay, "02: a child's life") {
    serve(server([this](ChannelPipeline& pipeline) {
        trace.add("initializer initChannel");
        watchedProbe (*this)(pipeline);
    }));
    send("ping");
    await("channelReadComplete");
    closePeer();
    await("handlerRemoved");
    CHECK(events() == expectation("02-child-lifecycle"));
}

TEST_CASE_FIXTURE(Replay, "11: a close with writes pending") {
    serve(server(watchedProbe(*this)).childOption(option::kSoSndBuf, 8192), 8192);
    onWorker([this] {
        child->writeAndFlush(bytesOf("sent"), watched("w1", *child));
        child->writeAndFlush(bytesOf(pattern(4 * kMiB)), watched("w2", *child));
        child->write(bytesOf("unflushed"), watched("w3", *child));
        child->close(watched("closePromise", *child));
        trace.add("test closeReturned");
        child->write(bytesOf("late"), watched("w4", *child));
    });
    await("handlerRemoved");
    CHECK(events() == expectation("11-close-with-pending-writes"));
}

TEST_CASE_FIXTURE(Replay, "13: a connect that is refused") {
    const ClosedPort target;
    connectClient(*this, target.address());
    await("handlerRemoved");
    CHECK(events() == expectation("13-connect-refused"));
}

TEST_CASE_FIXTURE(Replay, "14: a connect, and a close") {
    const Socket target = Socket::listeningOn(loopback());
    const std::shared_ptr<Channel> client = connectClient(*this, target.localAddress());
    await("P read");
    trace.add("test close");
    client->close();
    await("handlerRemoved");
    CHECK(events() == expectation("14-connect-and-close"));
}

TEST_CASE_FIXTURE(Replay, "20: three connections in one pass") {
    const std::shared_ptr<Channel> listener =
        resultOf(probedListener(*this, "channelRead channelReadComplete").bind(loopback()));
    settleAll();
    Hold hold{boss.next()};
    for (int i = 0; i < 3; ++i) {
        connect(*listener);
    }
    awaitBacklog(descriptorOf(*listener), 3);
    hold.release();
    await("channelRead child", 3);
    CHECK(events() == expectation("20-accept-batch"));
}

TEST_CASE_FIXTURE(Replay, "23: a graceful shutdown") {
    serve(server(watchedProbe(*this)));
    EventLoop& loop = worker.next();
    onWorker([&] { watch("timer", loop.schedule([] {}, 1h)); });
    trace.add("test shutdownGracefully");
    const Future<void> terminated = worker.shutdownGracefully(1s, 5s);
    await("handlerRemoved");

    const auto task = [this] { trace.add("task ran"); };
    trace.add("test execute");
    loop.execute(task);
    await("task ran");
    waitUntil("the quiet period had passed", [&] {
        workerClock->advance(10ms);
        return terminated.isDone();
    });
    trace.add("test terminated");
    try {
        loop.execute(task);
    } catch (...) {
        trace.add("test rejected " + kindOf(std::current_exception()));
    }
    CHECK(events() == expectation("23-graceful-shutdown"));
}

}  // namespace
}  // namespace eddy::testing

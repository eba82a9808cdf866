#include "replay.hpp"

#include "loop_fixture.hpp"

namespace eddy::testing {

Lines Replay::events() {
    settleAll();
    Lines lines = trace.lines();
    for (std::string& line : lines) {
        // A recording has no thread numbers and no addresses.
        if (const std::size_t end = line.find(' '); line.substr(0, end).ends_with("-0")) {
            line.erase(end - 2, 2);
        }
        line = line.substr(0, line.find(" 127.0.0.1:"));
    }
    return lines;
}

std::shared_ptr<Probe> Replay::probe(std::string name, const std::string& wanted,
                                     Probe::OnRead onRead) {
    return std::make_shared<Probe>(trace, std::move(name), wanted, std::move(onRead));
}

void Replay::watch(const std::string& name, const Future<void>& future) {
    future.addListener([this, name](const Future<void>& done) {
        const std::string failure =
            done.isCancelled() ? " cancelled" : " failure " + kindOf(done.cause());
        trace.add(name + (done.isSuccess() ? " success" : failure));
    });
}

ChannelPromise Replay::watched(const std::string& name, ChannelOutboundInvoker& maker) {
    ChannelPromise promise = maker.newPromise();
    watch(name, promise.future());
    return promise;
}

void Replay::await(std::string_view text, std::size_t times) {
    trace.await(text, times);
    settleAll();
}

void Replay::settleAll() {
    const std::array<EventExecutor*, 3> all{&boss.at(0), &worker.at(0), &executor.at(0)};
    for (int round = 0; round < 3; ++round) {
        for (EventExecutor* each : all) {
            if (!each->isShuttingDown()) {
                settle(*each);
            }
        }
    }
}

void Replay::onWorker(const std::function<void()>& action) {
    runOn(worker.next(), action);
    settleAll();
}

void Replay::waitForNothing() {
    REQUIRE(fallsAsleep(worker.next()));
    trace.add("test waited");
}

ServerBootstrap Replay::server(Fill fill) {
    return ServerBootstrap{boss, worker}.channel<TestedServerChannel>().childHandler(
        [this, fill = std::move(fill)](Channel& channel) {
            fill(channel.pipeline());
            accepted.trySuccess(channel.shared_from_this());
        });
}

void Replay::serve(const ServerBootstrap& bootstrap, int receiveBuffer) {
    connect(*resultOf(bootstrap.bind(loopback())), receiveBuffer);
    awaitChild();
}

void Replay::connect(const Channel& listener, int receiveBuffer) {
    trace.add("peer connect");
    peers.emplace_back(listener.localAddress(), receiveBuffer);
}

void Replay::awaitChild() {
    child = resultOf(accepted.future());
    settleAll();
}

void Replay::send(std::string_view bytes) {
    trace.add("peer send " + summarize(bytesOf(bytes)));
    peer().send(bytes);
}

void Replay::received(std::string_view bytes) {
    settleAll();
    trace.add("peer received " + summarize(bytesOf(bytes)));
}

void Replay::closePeer() {
    trace.add("peer close");
    peer().close();
}

}  // namespace eddy::testing

#pragma once

#include <deque>

#include "probe.hpp"
#include "recording.hpp"
#include "support/log_capture.hpp"
#include "transport_under_test.hpp"

namespace eddy::testing {

/// The stage of a scenario, set as the recorder sets it: a boss, a worker, an executor and a
/// peer. `traces/README.txt` has the conventions.
struct Replay {
    using Fill = std::function<void(ChannelPipeline&)>;

    Replay() { trace.nameThreads(); }

    /// What has happened, in the form of a recording.
    Lines events();

    std::shared_ptr<Probe> probe(std::string name, const std::string& wanted,
                                 Probe::OnRead onRead = {});
    /// Records how `future` ends.
    void watch(const std::string& name, const Future<void>& future);
    ChannelPromise watched(const std::string& name, ChannelOutboundInvoker& maker);

    /// Waits until `times` lines contain `text`, and then until the loops have nothing to do.
    void await(std::string_view text, std::size_t times = 1);
    void settleAll();
    void onWorker(const std::function<void()>& action);
    /// Netty's recorder pauses to show that nothing happens. Here the worker is seen to sleep.
    void waitForNothing();

    ServerBootstrap server(Fill fill);
    /// Binds, connects the peer, and waits for its channel, which is then `child`.
    void serve(const ServerBootstrap& bootstrap, int receiveBuffer = 0);
    void connect(const Channel& listener, int receiveBuffer = 0);
    void awaitChild();

    Peer& peer() { return peers.back(); }
    void send(std::string_view bytes);
    void received(std::string_view bytes);
    void closePeer();

    Journal trace;
    LogCapture warnings;  // several scenarios provoke them
    std::deque<Peer> peers;
    Promise<std::shared_ptr<Channel>> accepted = Promise<std::shared_ptr<Channel>>::unbound();
    std::shared_ptr<Channel> child;

    std::shared_ptr<ManualClock> workerClock = std::make_shared<ManualClock>();
    DefaultEventExecutorGroup executor{1, {.name = "executor"}};
    TestedGroup worker{1, {.name = "worker", .clock = workerClock}};
    TestedGroup boss{1, {.name = "boss"}};
};

}  // namespace eddy::testing

#include <thread>
#include <vector>

#include <eddy/channel_group.hpp>

#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "idle_echo.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::ch11 {
namespace {

using namespace support;
using namespace std::chrono_literals;

/// An `idleTime` of zero turns the timer off.
void showSilentClients(Duration idleTime) {
    constexpr std::size_t kSilent = 50;
    ChannelGroup open;
    const ch07::Server server{[&](Channel& child) {
        open.add(child);
        addIdleEcho(child, idleTime);
    }};
    std::vector<Peer> silent;
    silent.reserve(kSilent);
    for (std::size_t i = 0; i < kSilent; ++i) {
        silent.emplace_back(server.address());
    }
    Peer talker{server.address()};
    const TimePoint start = now();
    // Input that we have not asked for can only be the end of the stream.
    while (now() - start < 800ms && !talker.hasInputWithin(100ms)) {
        talker.roundTrip("still here");
    }
    std::this_thread::sleep_until(start + 800ms);
    const bool talkerStays = !talker.hasInputWithin(0ms);
    screen::figure(
        "silent clients still open after " + screen::time(now() - start),
        std::to_string(open.size() - (talkerStays ? 1 : 0)) + " of " + std::to_string(kSilent));
    screen::figure("a client that speaks every 100 ms",
                   talkerStays ? "is still open" : "was closed");
}

/// Reads at a steady 25 MiB a second or so, until the stream ends or fails.
std::size_t downloadSlowly(Peer& client) {
    std::size_t received = 0;
    try {
        for (std::string part = client.receiveSome(); !part.empty(); part = client.receiveSome()) {
            received += part.size();
            std::this_thread::sleep_for(part.size() * 40ns);
        }
    } catch (const std::system_error& error) {
        screen::figure("the client's read fails", error.code().message());
    }
    return received;
}

/// Stops a server in the middle of a large reply, in the way that `stop` chooses.
template <typename Stop>
void showStop(Stop stop) {
    constexpr std::size_t kReply = 16 * kMiB;
    ChannelGroup everything;
    const ch07::Server server{[&everything](Channel& child) {
        everything.add(child);
        child.writeAndFlush(ByteBuf::copyOf(pattern(kReply)), child.newPromise());
    }};
    everything.add(server.listener());
    Peer client{server.address()};
    client.hasInputWithin(kPatience);

    const TimePoint start = now();
    const Future<CloseResult> stopped = stop(everything);
    const auto tookPromise = Promise<Duration>::unbound();
    stopped.addListener(
        [tookPromise, start](const auto&) { tookPromise.trySuccess(now() - start); });
    const std::size_t received = downloadSlowly(client);
    client.close();
    screen::figure("the client gets", screen::bar(static_cast<double>(received) / kReply, 12) +
                                          " " + screen::bytes(received) + " of " +
                                          screen::bytes(kReply));
    screen::figure("the stop takes",
                   screen::time(ch02::resultOf(tookPromise.future())) +
                       (stopped.sync().cutOff > 0 ? ", and cuts the client off" : ""));
}

void play(Duration idleTime, Duration drainTime) {
    screen::problem("peers that have died say nothing, and stay for ever");
    showSilentClients(0s);
    screen::cure("close after " + screen::time(idleTime) + " with no progress");
    showSilentClients(idleTime);
    screen::problem("a stop closes everything, in the middle of a reply");
    showStop([](ChannelGroup& group) { return group.close(); });
    screen::cure("drain first, for up to " + screen::time(drainTime));
    showStop([drainTime](ChannelGroup& group) { return group.drain(drainTime); });
}

void serve(demo::Serving& serving, std::size_t workers, Duration idleTime, Duration drainTime) {
    ChannelGroup everything;
    const auto initChild = [&](Channel& child) {
        everything.add(child);
        addIdleEcho(child, idleTime);
    };
    const ch07::Server server{initChild, workers, serving.address()};
    everything.add(server.listener());
    serving.runUntilStopped(server.address());
    everything.drain(drainTime).sync();
}

}  // namespace
}  // namespace eddy::ch11

int main(int argc, char** argv) {
    using namespace eddy;
    using std::chrono::milliseconds;
    std::size_t playIdleMs = 300;
    std::size_t idleMs = 60'000;
    std::size_t drainMs = 2000;
    std::size_t workers = 0;
    const demo::NumberFlag drainFlag{"--drain-ms", &drainMs, 0, 3'600'000,
                                     "How long a stop may take to finish replies"};
    const auto idleFlag = [](std::size_t& value) {
        return demo::NumberFlag{"--idle-ms", &value, 1, 86'400'000,
                                "How long a connection may make no progress"};
    };
    const demo::App app{
        .title = "Chapter 11: time-outs and the drain",
        .playFlags = {idleFlag(playIdleMs), drainFlag},
        .play = [&] { ch11::play(milliseconds{playIdleMs}, milliseconds{drainMs}); },
        .next = "read chapters/11-timeouts/README.md, then `make run CH=12`",
        .serves = "an echo server that closes idle connections",
        .serveFlags = {demo::workersFlag(workers), idleFlag(idleMs), drainFlag},
        .serve =
            [&](demo::Serving& serving) {
                ch11::serve(serving, workers, milliseconds{idleMs}, milliseconds{drainMs});
            },
    };
    return demo::run(app, argc, argv);
}

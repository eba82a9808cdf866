#include <poll.h>

#include <algorithm>
#include <thread>

#include <eddy/bootstrap.hpp>

#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "proxy.hpp"
#include "support/dead_ends.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::ch08 {
namespace {

using namespace support;

/// Calls `connect` on an echo server's only worker, and shows what a client of that worker feels.
template <typename Connect>
void showNeighbour(Connect connect) {
    const BlackHole deadHost;
    ch07::Server server{ch07::addEcho};
    Peer neighbour{server.address()};
    neighbour.roundTrip("hi");

    const TimePoint start = now();
    const auto outcome = connect(server.worker(), deadHost.address());
    Duration longest{};
    std::size_t replies = 0;
    do {
        const TimePoint asked = now();
        neighbour.roundTrip("hi");
        longest = std::max(longest, now() - asked);
        ++replies;
    } while (!outcome.await(std::chrono::milliseconds{1}));

    screen::figure("the connect gives up after", screen::time(now() - start));
    screen::figure("replies to a neighbour on that loop", screen::count(replies));
    screen::figure("its longest wait", screen::time(longest));
    screen::line(describe(outcome.cause()));
}

void showBlockingConnect(Duration timeout) {
    screen::problem("the loop waits for a connect to a host that does not answer");
    showNeighbour([timeout](EventExecutor& loop, const SocketAddress& address) {
        return loop.submit([timeout, address] {
            detail::Socket socket = detail::Socket::open(address.family());
            if (socket.startConnect(address) || !waitFor(socket.fd(), POLLOUT, timeout)) {
                throw std::runtime_error{"no answer from " + address.toString()};
            }
        });
    });
}

void showBootstrap(Duration timeout) {
    screen::cure("a key for the connect, and a timer for its end");
    showNeighbour([timeout](EventExecutor& loop, const SocketAddress& address) {
        return Bootstrap{loop}
            .channel<NioSocketChannel>()
            .option(option::kConnectTimeout, timeout)
            .handler([](Channel& /*channel*/) {})
            .connect(address);
    });
}

void showProxy() {
    screen::heading("A proxy is a server channel and a client channel on one loop");
    const ch07::Server echo{ch07::addEcho};
    const Target target{"127.0.0.1", echo.address().port()};
    const ch07::Server proxy{[&target](Channel& client) { addProxy(client, target); }};

    const std::string bytes = pattern(16 * kMiB);
    Peer client{proxy.address()};
    const TimePoint start = now();
    auto sender = std::async(std::launch::async, [&] {
        client.send(bytes);
        client.shutdownOutput();
    });
    const std::string back = client.receiveAll();
    sender.get();
    screen::figure("there and back, then the end of the stream",
                   back == bytes ? screen::bytes(back.size()) + " in " + screen::time(now() - start)
                                 : "WRONG BYTES");
}

void serve(demo::Serving& serving, std::size_t workers, const Target& target) {
    const ch07::Server server{[&target](Channel& client) { addProxy(client, target); }, workers,
                              serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch08

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t timeoutMs = 500;
    std::size_t serveTimeoutMs = 10'000;
    std::size_t workers = 0;
    ch08::Target target;
    const demo::App app{
        .title = "Chapter 08: the client",
        .playFlags = {demo::NumberFlag{"--timeout-ms", &timeoutMs, 1, 3000,
                                       "How long a connect may take"}},
        .play =
            [&] {
                ch08::showBlockingConnect(std::chrono::milliseconds{timeoutMs});
                ch08::showBootstrap(std::chrono::milliseconds{timeoutMs});
                ch08::showProxy();
            },
        .next = "read chapters/08-client/README.md, then `make run CH=9`",
        .serves = "a TCP proxy",
        .serveFlags = {demo::workersFlag(workers),
                       demo::EndpointFlag{"--target", &target.host, &target.port,
                                          "Where to send each client"},
                       demo::NumberFlag{"--timeout-ms", &serveTimeoutMs, 1, 3'600'000,
                                        "How long a connect may take"}},
        .serve =
            [&](demo::Serving& serving) {
                target.connectTimeout = std::chrono::milliseconds{serveTimeoutMs};
                ch08::serve(serving, workers, target);
            },
    };
    return demo::run(app, argc, argv);
}

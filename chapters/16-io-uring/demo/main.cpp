#include <sys/resource.h>

#include <eddy/uring.hpp>

#include "call_counter.hpp"
#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "support/screen.hpp"
#include "transports.hpp"

namespace eddy::ch16 {
namespace {

using namespace support;
using ch02::runOn;
using EpollServer = ch12::ServerOn<NioEventLoopGroup, NioServerSocketChannel>;
using UringServer = ch12::ServerOn<IoUringEventLoopGroup, IoUringServerSocketChannel>;

constexpr std::size_t kMessageSize = 64;

/// Clients that all have a message under way at once.
class Crowd {
public:
    Crowd(const SocketAddress& server, std::size_t size) {
        while (clients_.size() < size) {
            clients_.emplace_back(server).roundTrip(message_);
        }
    }

    /// Goes on until there have been enough echoes or time is up, and returns their number.
    std::size_t echo(std::size_t enough, Duration time) {
        std::size_t echoes = 0;
        for (const TimePoint end = now() + time; echoes < enough && now() < end;) {
            for (Peer& client : clients_) {
                client.send(message_);
            }
            for (Peer& client : clients_) {
                echoes += client.receive(kMessageSize) == message_ ? 1U : 0U;
            }
        }
        return echoes;
    }

private:
    std::string message_ = pattern(kMessageSize);
    std::vector<Peer> clients_;
};

std::string each(std::size_t calls, std::size_t echoes) {
    const std::size_t hundredths = ((100 * calls) + (echoes / 2)) / echoes;
    return std::to_string(hundredths / 100) + "." +
           std::to_string(100 + (hundredths % 100)).substr(1);
}

void showCalls(ch12::StartServer start, const std::string& wait, std::size_t connections) {
    const CallCounter counter;
    const auto server = start(ch07::addEcho, 1, loopback());
    Crowd crowd{server->address(), connections};
    runOn(server->worker(), CallCounter::take);
    const std::size_t echoes = crowd.echo(1000, std::chrono::seconds{1});
    const auto [receives, sends, waits] = runOn(server->worker(), CallCounter::take);
    screen::figure("recv calls an echo", each(receives, echoes));
    screen::figure("send calls an echo", each(sends, echoes));
    screen::figure(wait + " calls an echo", each(waits, echoes));
}

struct CpuTimes {
    Duration user;
    Duration kernel;
};

CpuTimes ownCpuTimes() {
    rusage used{};
    ::getrusage(RUSAGE_THREAD, &used);
    const auto lengthOf = [](const timeval& time) {
        return std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec};
    };
    return {lengthOf(used.ru_utime), lengthOf(used.ru_stime)};
}

/// A run of its own, since counting takes time. A trace could not hold a run of this length.
void showTime(ch12::StartServer start, std::size_t connections) {
    if (detail::trace::observer != nullptr) {
        return;
    }
    const auto server = start(ch07::addEcho, 1, loopback());
    Crowd crowd{server->address(), connections};
    const CpuTimes before = runOn(server->worker(), ownCpuTimes);
    const std::size_t echoes = crowd.echo(SIZE_MAX, std::chrono::milliseconds{1500});
    const CpuTimes after = runOn(server->worker(), ownCpuTimes);
    const Duration inKernel = after.kernel - before.kernel;
    const Duration total = inKernel + after.user - before.user;
    screen::figure("the server's CPU time an echo",
                   screen::time(total / static_cast<Duration::rep>(echoes)));
    screen::figure("the kernel's share of that", screen::percent(screen::share(inKernel, total)));
}

void play(std::size_t connections) {
    screen::line("Chapter 07's echo, on one worker. Connections that each have " +
                 screen::bytes(kMessageSize) + " under way: " + screen::count(connections) + ".");

    screen::problem("epoll says what is ready, and each thing to do is another call");
    showCalls(EpollServer::start, "epoll_wait", connections);
    showTime(EpollServer::start, connections);

    screen::cure("the same handlers, on an IoUringEventLoopGroup");
    if (const std::string cause = IoUring::unavailabilityCause(); !cause.empty()) {
        screen::line("It cannot be shown: " + cause + ".");
        return;
    }
    showCalls(UringServer::start, "io_uring_enter", connections);
    showTime(UringServer::start, connections);
}

void serve(demo::Serving& serving, std::size_t workers) {
    const UringServer server{ch07::addEcho, workers, serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch16

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t connections = 64;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 16: io_uring",
        .playFlags = {demo::NumberFlag{"--connections", &connections, 1, 1000,
                                       "How many clients talk at once"}},
        .play = [&] { ch16::play(connections); },
        .next = "read chapters/16-io-uring/README.md, then `make serve CH=16`",
        .serves = "an echo server, on io_uring",
        .serveFlags = {demo::workersFlag(workers)},
        .serve = [&](demo::Serving& serving) { ch16::serve(serving, workers); },
    };
    return demo::run(app, argc, argv);
}

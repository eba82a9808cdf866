#include <thread>
#include <vector>

#include "background_echo.hpp"
#include "blocking_server.hpp"
#include "demo/app.hpp"
#include "echo_server.hpp"
#include "select_loop.hpp"
#include "support/peer.hpp"
#include "support/screen.hpp"

namespace eddy::ch01 {
namespace {

using namespace support;

void showBlockingServer(Duration silence) {
    screen::problem("a blocking server, and a client that says nothing");
    detail::Socket listener = detail::Socket::listeningOn(loopback());
    const SocketAddress address = listener.localAddress();
    const std::jthread server{[&listener] { runBlockingServer(std::move(listener), 2); }};

    Peer silent{address};
    Peer talker{address};
    const TimePoint start = now();
    talker.send("hello");
    const bool answered = talker.hasInputWithin(silence);
    screen::figure("the first client stays silent for", screen::time(now() - start));
    screen::figure("replies to the second client meanwhile", answered ? "1" : "0");
    silent.close();
    talker.receive(5);
    screen::figure("the first leaves; the second has waited", screen::time(now() - start));
}

/// Connects `count` clients, all at once, and returns how many got their own words back.
std::size_t echoCrowd(const SocketAddress& address, std::size_t count) {
    const auto words = [](std::size_t i) { return "client " + std::to_string(i) + "\n"; };
    std::vector<Peer> crowd;
    for (std::size_t i = 0; i < count; ++i) {
        crowd.emplace_back(address).send(words(i));
    }
    std::size_t answered = 0;
    for (std::size_t i = 0; i < count; ++i) {
        answered += crowd[i].receive(words(i).size()) == words(i) ? 1U : 0U;
    }
    return answered;
}

void talkToEpollServer(const SocketAddress& address, Duration silence, std::size_t clients) {
    Peer silent{address};
    Peer talker{address};
    TimePoint start = now();
    talker.roundTrip("hello");
    screen::figure("the first is silent; the second waits", screen::time(now() - start));

    start = now();
    const std::size_t answered = echoCrowd(address, clients);
    screen::figure("more clients that get their own reply", screen::count(answered) + " of " +
                                                                screen::count(clients) + ", in " +
                                                                screen::time(now() - start));

    silent.hasInputWithin(silence);
    start = now();
    silent.roundTrip("at last");
    screen::figure("the first speaks at last, and waits", screen::time(now() - start));
}

void showEpollServer(Duration silence, std::size_t clients) {
    screen::cure("one thread that waits for all of them at once");
    const TimePoint start = now();
    BackgroundEcho server;
    talkToEpollServer(server.address(), silence, clients);
    screen::figure("CPU time of the server's one thread",
                   screen::time(server.stop()) + " in " + screen::time(now() - start));
}

void serve(demo::Serving& serving) {
    SelectLoop loop;
    loop.stopWhenReadable(serving.stopSignal());
    demo::Serving::announce(startEchoServer(loop.selector(), serving.address()));
    loop.run();
}

}  // namespace
}  // namespace eddy::ch01

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t silenceMs = 500;
    std::size_t clients = 400;
    const demo::App app{
        .title = "Chapter 01: the epoll loop",
        .playFlags = {demo::NumberFlag{"--silence-ms", &silenceMs, 1, 3000,
                                       "How long the first client is silent"},
                      demo::NumberFlag{"--clients", &clients, 1, 5000,
                                       "How many more clients connect"}},
        .play =
            [&] {
                ch01::showBlockingServer(std::chrono::milliseconds{silenceMs});
                ch01::showEpollServer(std::chrono::milliseconds{silenceMs}, clients);
            },
        .next = "read chapters/01-epoll-loop/README.md, then `make run CH=2`",
        .serves = "an echo server",
        .serve = ch01::serve,
    };
    return demo::run(app, argc, argv);
}

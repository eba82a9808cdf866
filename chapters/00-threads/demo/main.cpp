#include <sys/resource.h>

#include <future>
#include <limits>
#include <thread>
#include <vector>

#include "demo/app.hpp"
#include "support/peer.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"
#include "threaded_server.hpp"

namespace eddy::ch00 {
namespace {

using namespace support;

constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kTalkers = 8;

/// A client that says five things, and thinks for 10 ms after each reply.
void talk(const SocketAddress& server) {
    Peer talker{server};
    for (int said = 0; said < 5; ++said) {
        talker.roundTrip("hello");
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
}

void timeTalkers(std::size_t maxThreads) {
    const ThreadedServer server{loopback(), maxThreads};
    const TimePoint start = now();
    std::vector<std::future<void>> talkers(kTalkers);
    for (std::future<void>& talker : talkers) {
        talker = std::async(std::launch::async, talk, server.address());
    }
    for (std::future<void>& talker : talkers) {
        talker.get();
    }
    screen::figure("8 clients talk for 50 ms each, and take", screen::time(now() - start));
}

/// How often this process's other threads have gone to sleep.
std::size_t othersSleeps() {
    rusage mine{};
    rusage all{};
    ::getrusage(RUSAGE_THREAD, &mine);
    ::getrusage(RUSAGE_SELF, &all);
    return static_cast<std::size_t>(all.ru_nvcsw - mine.ru_nvcsw);
}

void echoOnceEach(std::vector<Peer>& crowd) {
    for (Peer& client : crowd) {
        client.send("hello");
    }
    for (Peer& client : crowd) {
        client.receive(5);
    }
}

void showPrice(std::size_t clients) {
    screen::heading("The price, for " + screen::count(clients) + " clients that are mostly silent");
    const ThreadedServer server{loopback(), kNoLimit};
    const Footprint before = footprint();
    std::vector<Peer> crowd;
    crowd.reserve(clients);
    for (std::size_t i = 0; i < clients; ++i) {
        crowd.emplace_back(server.address());
    }
    echoOnceEach(crowd);
    const Footprint after = footprint();
    const auto each = [clients](std::size_t from, std::size_t to) {
        return screen::bytes((std::max(from, to) - from) / clients) + " a client";
    };
    screen::figure("threads in this process", screen::count(after.threads));
    screen::figure("address space", each(before.mapped, after.mapped));
    screen::figure("memory in use, without the kernel's", each(before.resident, after.resident));

    const std::size_t sleeps = othersSleeps();
    echoOnceEach(crowd);
    screen::figure("threads woken when all speak at once", screen::count(othersSleeps() - sleeps));
}

void serve(demo::Serving& serving) {
    const ThreadedServer server{serving.address(), kNoLimit};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch00

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t threads = ch00::kTalkers;
    std::size_t clients = 400;
    const demo::App app{
        .title = "Chapter 00: a thread for each client",
        .playFlags = {demo::NumberFlag{"--threads", &threads, 1, ch00::kTalkers,
                                       "How many threads may serve the 8 clients"},
                      demo::NumberFlag{"--clients", &clients, 1, 5000,
                                       "How many clients the price is measured with"}},
        .play =
            [&] {
                screen::problem("one thread can wait for only one client");
                ch00::timeTalkers(1);
                screen::cure("more threads, here " + std::to_string(threads));
                ch00::timeTalkers(threads);
                ch00::showPrice(clients);
            },
        .next = "read chapters/00-threads/README.md, then `make run CH=1`",
        .serves = "an echo server",
        .serve = ch00::serve,
    };
    return demo::run(app, argc, argv);
}

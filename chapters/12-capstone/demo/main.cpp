#include <future>
#include <vector>

#include <eddy/channel_group.hpp>
#include <eddy/pause_while_unwritable.hpp>

#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "redis_peer.hpp"
#include "redis_pipeline.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"
#include "transport_flag.hpp"

namespace eddy::ch12 {
namespace {

using namespace support;
using namespace std::chrono_literals;

constexpr std::size_t kDefaultStoreMiB = 256;

/// The text of a reply such as "$2\r\n42\r\n".
std::string valueIn(const std::string& reply) {
    const std::size_t start = reply.find('\n') + 1;
    return reply.substr(start, reply.size() - start - 2);
}

/// Four clients, on four workers, each call `addOne` 250 times.
void showCounting(void (*addOne)(RedisPeer&)) {
    constexpr std::size_t kClients = 4;
    constexpr std::size_t kEach = 250;
    Store store{kMiB};
    const ch07::Server server{[&store](Channel& child) { addRedis(child, store); }, kClients};
    RedisPeer{server.address()}.call({"SET", "n", "0"});
    std::vector<std::future<void>> clients(kClients);
    for (std::future<void>& client : clients) {
        client = std::async(std::launch::async, [&server, addOne] {
            RedisPeer peer{server.address()};
            for (std::size_t i = 0; i < kEach; ++i) {
                addOne(peer);
            }
        });
    }
    for (std::future<void>& client : clients) {
        client.get();
    }
    screen::figure("4 clients add one, 250 times each",
                   "the counter says " + valueIn(RedisPeer{server.address()}.call({"GET", "n"})));
}

/// A client asks for a large value many times in one packet, and reads nothing.
void showGreedyClient(bool holdRequests) {
    constexpr std::size_t kRequests = 100;
    Store store{2 * kMiB};
    ChannelGroup open;
    ch07::Server server{[&](Channel& child) {
        open.add(child);
        addRedis(child, store);
        if (!holdRequests) {
            child.pipeline().remove("HoldWhileUnwritable#0").addLast<PauseWhileUnwritable>();
        }
    }};
    RedisPeer client{server.address()};
    client.call({"SET", "k", pattern(kMiB)});
    std::string requests;
    for (std::size_t i = 0; i < kRequests; ++i) {
        requests += "GET k\r\n";
    }
    client.peer().send(requests);
    client.peer().hasInputWithin(kPatience);
    const std::size_t waiting = ch02::runOn(
        server.worker(), [&open] { return open.channels().at(0)->pendingWriteBytes(); });
    screen::figure(screen::bytes(requests.size()) + " of requests leave the server holding",
                   screen::bytes(waiting));
}

void showPipelining(std::size_t depth) {
    Store store{kMiB};
    const ch07::Server server{[&store](Channel& child) { addRedis(child, store); }};
    Peer client{server.address()};
    std::string requests;
    std::string replies;
    for (std::size_t i = 0; i < depth; ++i) {
        requests += encode({"SET", "key", "value"});
        replies += "+OK\r\n";
    }
    constexpr std::size_t kRoundTrips = 1000;
    const TimePoint start = now();
    for (std::size_t trip = 0; trip < kRoundTrips; ++trip) {
        client.send(requests);
        if (client.receive(replies.size()) != replies) {
            throw std::runtime_error{"a SET was not answered with OK"};
        }
    }
    const double perSecond =
        static_cast<double>(kRoundTrips * depth) / screen::share(now() - start, 1s);
    screen::figure(screen::count(depth) + " at a time",
                   screen::count(static_cast<std::size_t>(perSecond)) + " SETs a second");
}

void play(std::size_t depth) {
    screen::problem("two workers read one counter, and both write it back");
    showCounting([](RedisPeer& client) {
        const int seen = std::stoi(valueIn(client.call({"GET", "n"})));
        client.call({"SET", "n", std::to_string(seen + 1)});
    });
    screen::cure("INCR reads and writes under one lock");
    showCounting([](RedisPeer& client) { client.call({"INCR", "n"}); });
    screen::problem("a pause comes too late for requests that are already read");
    showGreedyClient(false);
    screen::cure("hold them until the channel is writable");
    showGreedyClient(true);
    screen::heading("Pipelining: one read and one write for many requests");
    showPipelining(1);
    showPipelining(depth);
}

void serve(demo::Serving& serving, const std::string& transport, std::size_t workers,
           std::size_t capacity) {
    Store store{capacity};
    ChannelGroup everything;
    const auto initChild = [&](Channel& child) {
        everything.add(child);
        addRedis(child, store);
    };
    const auto server = transports().at(transport)(initChild, workers, serving.address());
    everything.add(server->listener());
    store.sweepOn(server->listener().eventLoop());
    serving.runUntilStopped(server->address());
    everything.drain(1s).sync();
}

}  // namespace
}  // namespace eddy::ch12

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t depth = 16;
    std::size_t storeMiB = ch12::kDefaultStoreMiB;
    std::size_t workers = 0;
    std::string transport = "epoll";
    const demo::App app{
        .title = "Chapter 12: a server for Redis clients",
        .playFlags = {demo::NumberFlag{"--depth", &depth, 1, 4096, "Requests to send at a time"}},
        .play = [&] { ch12::play(depth); },
        .next = "read chapters/12-capstone/README.md, then try `make serve CH=12` with redis-cli",
        .serves = "a key-value store that speaks the Redis protocol",
        .serveFlags = {demo::workersFlag(workers), ch12::transportFlag(transport),
                       demo::NumberFlag{"--store-mib", &storeMiB, 1, 1'048'576,
                                        "The most that keys and values may take"}},
        .serve =
            [&](demo::Serving& serving) {
                ch12::serve(serving, transport, workers, storeMiB * support::kMiB);
            },
    };
    return demo::run(app, argc, argv);
}

#include <algorithm>
#include <optional>
#include <vector>

#include <eddy/detail/thread.hpp>

#include "acceptor.hpp"
#include "demo/app.hpp"
#include "groups.hpp"
#include "loop_probes.hpp"
#include "support/log_capture.hpp"
#include "support/peer.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::ch04 {
namespace {

using namespace support;
using namespace std::chrono_literals;

std::vector<Peer> connectAndSend(const SocketAddress& address, std::size_t count) {
    std::vector<Peer> clients;
    for (std::size_t i = 0; i < count; ++i) {
        clients.emplace_back(address).send("hi");
    }
    return clients;
}

/// How many of the clients have had a reply once `limit` has passed, as "3 of 8".
std::string answeredWithin(const std::vector<Peer>& clients, Duration limit) {
    const TimePoint end = now() + limit;
    const auto answered = std::ranges::count_if(
        clients, [end](const Peer& client) { return client.hasInputWithin(end - now()); });
    return std::to_string(answered) + " of " + std::to_string(clients.size());
}

void showWhileBusy(EventExecutor& loop, const SocketAddress& address, std::size_t clients) {
    const ch02::Hold busy{loop};
    screen::figure("clients answered while " + loop.name() + " is busy",
                   answeredWithin(connectAndSend(address, clients), 300ms));
}

void showOneLoop(std::size_t clients) {
    screen::problem("one loop accepts and serves everybody");
    NioEventLoopGroup only{1};
    const SocketAddress address =
        std::make_shared<Acceptor>(only, Acceptor::Settings{})->listen(only.next(), loopback());
    showWhileBusy(only.next(), address, clients);
}

void showBossAndWorkers(std::size_t workerCount, std::size_t clients) {
    screen::cure("a boss that only accepts, and workers that take turns");
    Journal steps;
    Groups groups{workerCount};
    const auto narrate = [&steps](std::string_view step) {
        steps.add(screen::left(detail::threadName(), 10) + std::string{step});
    };
    const SocketAddress address =
        std::make_shared<Acceptor>(groups.workers, Acceptor::Settings{.narrate = narrate})
            ->listen(groups.boss.next(), loopback());
    Peer{address}.roundTrip("hi");
    steps.await("closed");
    for (const std::string& step : steps.take()) {
        screen::line(step);
    }

    showWhileBusy(groups.workers.at(0), address, clients);
    steps.await("the child gets a key", clients);
    std::string spread;
    for (std::size_t i = 0; i < groups.workers.size(); ++i) {
        spread += std::to_string(
                      steps.count(screen::left(groups.workers.at(i).name(), 10) + "register0")) +
                  " ";
    }
    screen::figure("connections on each worker", spread);
}

void showDescriptorLimit(Duration pause) {
    const LogCapture log;
    Groups groups{1};
    NioEventLoop& boss = groups.boss.next();
    const SocketAddress address =
        std::make_shared<Acceptor>(groups.workers, Acceptor::Settings{.pauseAfterError = pause})
            ->listen(boss, loopback());
    // The clients share this process, so they take their descriptors before the limit comes down.
    ch02::Hold hold{boss};
    const std::vector<Peer> clients = connectAndSend(address, 40);
    std::optional<DescriptorLimit> limit{std::in_place, 10};
    hold.release();

    const ch02::Activity activity = ch02::watch(boss, 500ms);
    const std::string served = answeredWithin(clients, 0ms);
    limit.reset();
    screen::figure("the boss, in " + screen::time(activity.elapsed),
                   screen::percent(screen::share(activity.cpuTime, activity.elapsed)) +
                       " CPU, failed accepts: " + screen::count(log.count("accept4")));
    screen::figure("clients served at the limit, and after it",
                   served + ", then " + answeredWithin(clients, 3s));
}

void play(std::size_t workers, std::size_t clients) {
    showOneLoop(clients);
    showBossAndWorkers(workers, clients);
    screen::problem("40 clients, and descriptors for 10");
    showDescriptorLimit(0s);
    screen::cure("stop accepting for a second");
    showDescriptorLimit(1s);
}

void serve(demo::Serving& serving, std::size_t workers) {
    Groups groups{workers};
    serving.runUntilStopped(std::make_shared<Acceptor>(groups.workers, Acceptor::Settings{})
                                ->listen(groups.boss.next(), serving.address()));
}

}  // namespace
}  // namespace eddy::ch04

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t playWorkers = 4;
    std::size_t clients = 12;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 04: the acceptor",
        .playFlags = {demo::NumberFlag{"--workers", &playWorkers, 1, 16, "Worker loops"},
                      demo::NumberFlag{"--clients", &clients, 1, 400,
                                       "Clients that connect while a loop is busy"}},
        .play = [&] { ch04::play(playWorkers, clients); },
        .next = "read chapters/04-acceptor/README.md, then `make run CH=5`",
        .serves = "an echo server",
        .serveFlags = {demo::workersFlag(workers)},
        .serve = [&](demo::Serving& serving) { ch04::serve(serving, workers); },
    };
    return demo::run(app, argc, argv);
}

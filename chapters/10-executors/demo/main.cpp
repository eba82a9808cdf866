#include <algorithm>
#include <vector>

#include <eddy/line_based_frame_decoder.hpp>

#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "line_service.hpp"
#include "sleeper.hpp"
#include "support/screen.hpp"

namespace eddy::ch10 {
namespace {

using namespace support;

Duration medianRoundTrip(Peer& client) {
    std::vector<Duration> trips(1001);
    for (Duration& trip : trips) {
        const TimePoint start = now();
        client.roundTrip("ping\n");
        trip = now() - start;
    }
    std::ranges::sort(trips);
    return trips[trips.size() / 2];
}

/// Two clients of one loop. With no `blocking` group, the Sleeper runs on that loop.
void showTwoClients(std::size_t sleepMs, DefaultEventExecutorGroup* blocking) {
    const ch07::Server server{[blocking](Channel& child) {
        child.pipeline().addLast<LineBasedFrameDecoder>(80U, LineOptions{.stripDelimiter = false});
        if (blocking != nullptr) {
            child.pipeline().addLast(*blocking, std::make_shared<Sleeper>());
        } else {
            child.pipeline().addLast<Sleeper>();
        }
    }};
    Peer sleeper{server.address()};
    Peer neighbour{server.address()};
    screen::figure("a round trip while nobody sleeps", screen::time(medianRoundTrip(neighbour)));

    // The reply to its first line shows that the handler has come to the second.
    const TimePoint start = now();
    sleeper.send("ready\nsleep " + std::to_string(sleepMs) + "\nafter\n");
    sleeper.receiveLine();
    const TimePoint asked = now();
    neighbour.roundTrip("ping\n");
    screen::figure("the neighbour's, while one client sleeps", screen::time(now() - asked));

    std::string replies = sleeper.receive(std::string_view{"ok\nafter\n"}.size());
    std::ranges::replace(replies, '\n', ' ');
    screen::figure("the sleeper's next replies", replies + "(" + screen::time(now() - start) + ")");
}

void play(std::size_t sleepMs, std::size_t threads) {
    screen::problem("a handler that blocks for " + std::to_string(sleepMs) + " ms, on the loop");
    showTwoClients(sleepMs, nullptr);
    screen::cure("the same handler, on a group of " + std::to_string(threads));
    DefaultEventExecutorGroup blocking{threads};
    showTwoClients(sleepMs, &blocking);
}

void serve(demo::Serving& serving, std::size_t workers, std::size_t threads) {
    DefaultEventExecutorGroup blocking{threads};
    const ch07::Server server{[&blocking](Channel& child) { addLineService(child, blocking); },
                              workers, serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch10

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t sleepMs = 500;
    std::size_t playThreads = 2;
    std::size_t threads = 64;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 10: executors",
        .playFlags = {demo::NumberFlag{"--sleep-ms", &sleepMs, 0, 3000,
                                       "How long the handler blocks"},
                      demo::NumberFlag{"--threads", &playThreads, 1, 256,
                                       "Threads in the executor group"}},
        .play = [&] { ch10::play(sleepMs, playThreads); },
        .next = "read chapters/10-executors/README.md, then `make run CH=11`",
        .serves = "a line service that answers `sleep MS` with `ok`",
        .serveFlags = {demo::workersFlag(workers),
                       demo::NumberFlag{"--threads", &threads, 1, 1024,
                                        "Threads in the executor group"}},
        .serve = [&](demo::Serving& serving) { ch10::serve(serving, workers, threads); },
    };
    return demo::run(app, argc, argv);
}

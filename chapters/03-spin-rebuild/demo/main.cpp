#include <eddy/detail/owned.hpp>
#include <eddy/nio_event_loop.hpp>

#include "demo/app.hpp"
#include "echo_server.hpp"
#include "ghost.hpp"
#include "loop_probes.hpp"
#include "support/log_capture.hpp"
#include "support/screen.hpp"

namespace eddy::ch03 {
namespace {

using namespace support;
using ch02::runOn;

/// Raises a ghost in a loop that has a client, and reports what becomes of both.
void hauntALoop(std::size_t threshold) {
    const LogCapture log;
    Ghost ghost;

    // The strategy is asked at the start of each pass, so it can count those before a rebuild.
    NioEventLoop* haunted = nullptr;
    std::size_t passesOnOldEpoll = 0;
    const auto counting = [&](bool hasTasks) {
        passesOnOldEpoll += haunted != nullptr && haunted->rebuildCount() == 0 ? 1U : 0U;
        return defaultSelectStrategy(hasTasks);
    };
    const detail::Owned<NioEventLoop> loop{EventLoopOptions{
        .name = threshold < detail::SpinDetector::kLeastThreshold ? "no-rebuild" : "loop",
        .rebuildThreshold = threshold,
        .selectStrategy = counting}};
    const auto epollNumber = [&loop] { return std::to_string(loop->selector().epoll().fd()); };

    Peer client{runOn(*loop, [&] { return ch01::startEchoServer(loop->selector(), loopback()); })};
    const std::string words = pattern(2000);
    std::string echoed = client.roundTrip(words.substr(0, 1000));
    const std::string epollBefore = runOn(*loop, epollNumber);

    const ch02::Activity activity = ch02::watch(*loop, std::chrono::milliseconds{700}, [&] {
        ghost.haunt(loop->selector());
        haunted = &*loop;
    });
    echoed += client.roundTrip(words.substr(1000));

    const double cpu = screen::share(activity.cpuTime, activity.elapsed);
    screen::figure("passes in " + screen::time(activity.elapsed) + " with nothing to do",
                   screen::count(activity.passes));
    screen::figure("CPU", screen::bar(cpu, 20) + " " + screen::percent(cpu));
    if (loop->rebuildCount() > 0) {
        screen::figure("empty wake-ups before the rebuild",
                       screen::count(runOn(*loop, [&] { return passesOnOldEpoll; })));
    }
    screen::figure("epoll descriptor, before and after",
                   epollBefore + " -> " + runOn(*loop, epollNumber));
    screen::figure(
        "a client that was connected throughout",
        echoed == words ? "got all " + screen::count(echoed.size()) + " bytes back" : "LOST BYTES");
    for (const std::string& line : log.lines()) {
        screen::line("log: " + line);
    }
}

void play(std::size_t threshold) {
    screen::problem("a ghost registration, with the rebuild turned off");
    hauntALoop(0);
    screen::cure(threshold < detail::SpinDetector::kLeastThreshold
                     ? "none, since so low a threshold turns the rebuild off"
                     : "a new epoll set after " + screen::count(threshold) + " empty wake-ups");
    hauntALoop(threshold);
}

void serve(demo::Serving& serving, std::size_t threshold) {
    const detail::Owned<NioEventLoop> loop{EventLoopOptions{.rebuildThreshold = threshold}};
    serving.runUntilStopped(
        runOn(*loop, [&] { return ch01::startEchoServer(loop->selector(), serving.address()); }));
}

}  // namespace
}  // namespace eddy::ch03

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t threshold = EventLoopOptions{}.rebuildThreshold;
    const demo::NumberFlag thresholdFlag{"--threshold", &threshold, 0, 100'000'000,
                                         "Empty wake-ups before a rebuild; below 3, never"};
    const demo::App app{
        .title = "Chapter 03: the spin and the rebuild",
        .playFlags = {thresholdFlag},
        .play = [&] { ch03::play(threshold); },
        .next = "read chapters/03-spin-rebuild/README.md, then `make run CH=4`",
        .serves = "an echo server",
        .serveFlags = {thresholdFlag},
        .serve = [&](demo::Serving& serving) { ch03::serve(serving, threshold); },
    };
    return demo::run(app, argc, argv);
}

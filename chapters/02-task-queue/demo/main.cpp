#include <vector>

#include <eddy/detail/owned.hpp>

#include "contest.hpp"
#include "demo/app.hpp"
#include "echo_server.hpp"
#include "loop_probes.hpp"
#include "support/screen.hpp"
#include "task_loop.hpp"

namespace eddy::ch02 {
namespace {

void showContests(Contest contest, const std::vector<int>& ratios) {
    screen::line("ioRatio  share of the time that went to I/O      longest stall  tasks a pass");
    for (const int ratio : ratios) {
        contest.ioRatio = ratio;
        const Score score = run(contest);
        screen::line(screen::right(std::to_string(ratio), 7) + "  " + screen::bar(score.ioShare) +
                     screen::right(screen::percent(score.ioShare), 5) +
                     screen::right(screen::time(score.longestStall), 16) +
                     screen::right(screen::count(score.tasksPerPass), 14));
    }
}

void play(std::size_t ioRatio, std::size_t taskMicros) {
    const Contest contest{.workPerTask = std::chrono::microseconds{taskMicros}};
    screen::line(std::to_string(contest.connections) + " busy connections, with " +
                 screen::time(contest.workPerRead) + " of work a read, against a task of " +
                 screen::time(contest.workPerTask));
    screen::line("that posts itself again for " + screen::time(contest.length) + ".");

    screen::problem("a loop that runs tasks until there are none starves I/O");
    showContests(contest, {100});

    screen::cure("the time that I/O took sets a budget for the tasks");
    showContests(contest,
                 ioRatio == 0 ? std::vector{10, 50, 90} : std::vector{static_cast<int>(ioRatio)});
}

void serve(demo::Serving& serving, std::size_t ioRatio) {
    const detail::Owned<TaskLoop> loop{static_cast<int>(ioRatio)};
    serving.runUntilStopped(
        runOn(*loop, [&] { return ch01::startEchoServer(loop->selector(), serving.address()); }));
}

}  // namespace
}  // namespace eddy::ch02

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t ioRatio = 0;
    std::size_t taskMicros = 1;
    std::size_t serveRatio = 50;
    const demo::App app{
        .title = "Chapter 02: the task queue",
        .playFlags = {demo::NumberFlag{"--io-ratio", &ioRatio, 1, 100,
                                       "Try this in place of 10, 50 and 90"},
                      demo::NumberFlag{"--task-us", &taskMicros, 0, 10000,
                                       "Microseconds of work in a task"}},
        .play = [&] { ch02::play(ioRatio, taskMicros); },
        .next = "read chapters/02-task-queue/README.md, then `make run CH=3`",
        .serves = "an echo server",
        .serveFlags = {demo::NumberFlag{"--io-ratio", &serveRatio, 1, 100, "The loop's ioRatio"}},
        .serve = [&](demo::Serving& serving) { ch02::serve(serving, serveRatio); },
    };
    return demo::run(app, argc, argv);
}

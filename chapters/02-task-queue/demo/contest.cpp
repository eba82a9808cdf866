#include "contest.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <eddy/detail/owned.hpp>

#include "loop_probes.hpp"
#include "support/peer.hpp"
#include "support/screen.hpp"
#include "task_loop.hpp"

namespace eddy::ch02 {
namespace {

using namespace detail;
using support::now;

/// Only the loop's thread uses it while the contest is on.
struct Referee {
    Contest contest;
    TimePoint start;
    TimePoint end;
    TimePoint lastIo;
    Duration ioTime{};
    Duration longestStall{};
    std::size_t tasks = 0;
    std::uint64_t firstPass = 0;
    Promise<Score> result = Promise<Score>::unbound();

    void noteIo(TimePoint from, TimePoint to) {
        longestStall = std::max(longestStall, from - lastIo);
        ioTime += to - from;
        lastIo = to;
    }

    void blowWhistle(std::uint64_t pass) {
        const TimePoint time = now();
        noteIo(time, time);
        result.trySuccess(Score{screen::share(ioTime, time - start), longestStall,
                                tasks / (pass - firstPass + 1)});
    }
};

/// Takes one byte at a time, so that its socket stays ready.
class BusyConnection final : public Selectable {
public:
    BusyConnection(Socket socket, Referee& referee)
        : socket_{std::move(socket)}, referee_{&referee} {}

    void onReadable() override {
        const TimePoint start = now();
        std::array<char, 1> request{};
        socket_.read(request);
        support::spinFor(referee_->contest.workPerRead);
        referee_->noteIo(start, now());
    }

    void closeNow() override {}  // the socket closes when its key has gone

private:
    Socket socket_;
    Referee* referee_;
};

void floodWithTasks(TaskLoop& loop, Referee& referee) {
    if (now() >= referee.end) {
        referee.blowWhistle(loop.passCount());
        return;
    }
    support::spinFor(referee.contest.workPerTask);
    ++referee.tasks;
    loop.execute([&loop, &referee] { floodWithTasks(loop, referee); });
}

}  // namespace

Score run(const Contest& contest) {
    Socket listener = Socket::listeningOn(support::loopback());
    std::vector<support::Peer> clients;
    std::vector<Socket> accepted;
    for (std::size_t i = 0; i < contest.connections; ++i) {
        clients.emplace_back(listener.localAddress()).send(std::string(16384, 'r'));
        accepted.push_back(std::move(support::Peer::acceptFrom(listener).socket()));
    }

    Referee referee{.contest = contest};
    const Owned<TaskLoop> loop{
        contest.ioRatio, ExecutorOptions{.name = "ioRatio-" + std::to_string(contest.ioRatio)}};
    runOn(*loop, [&] {
        for (Socket& socket : accepted) {
            const int fd = socket.fd();
            loop->selector()
                .registerKey(fd, std::make_shared<BusyConnection>(std::move(socket), referee))
                .setInterestOps(Ops::Read);
        }
        referee.start = referee.lastIo = now();
        referee.end = referee.start + contest.length;
        referee.firstPass = loop->passCount();
        floodWithTasks(*loop, referee);
    });
    return resultOf(referee.result.future());
}

}  // namespace eddy::ch02

#include <system_error>
#include <vector>

#include <eddy/coroutines.hpp>

#include "basic_handlers.hpp"
#include "callback_login.hpp"
#include "coroutine_echo.hpp"
#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "login.hpp"
#include "support/journal.hpp"
#include "support/screen.hpp"

namespace eddy::ch15 {
namespace {

using namespace support;

struct Experiment {
    std::size_t clients = 20;
    std::size_t limitMs = 200;
    std::size_t lookUpMs = 500;
    bool stubborn = false;
};

/// Goes last. It notes that its connection has ended, and takes a time-out for no fault of ours.
class NoteEnding final : public ChannelHandler {
public:
    explicit NoteEnding(Journal& notes) noexcept : notes_{&notes} {}

    void handlerRemoved(ChannelHandlerContext& /*ctx*/) override { notes_->add("ended"); }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        if (!holds<TimeoutException>(cause)) {
            ctx.fireExceptionCaught(cause);
        }
    }

private:
    Journal* notes_;
};

/// Answers the last question and leaves. False if the server hung up first.
bool finishLogin(Peer client) {
    try {
        const std::string_view prompts = "name?\npassword?\nroom?\n";
        client.receive(prompts.size());
        client.send("library\n");
        return client.receiveLine() == "welcome to library\n";
    } catch (const std::exception&) {
        return false;
    }
}

std::size_t countLogins(const SocketAddress& server, std::size_t count) {
    std::vector<Peer> clients;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string name = "member" + std::to_string(i);
        clients.emplace_back(server).send(name + "\n" + std::string{name.rbegin(), name.rend()} +
                                          "\n");
    }
    std::size_t welcomed = 0;
    for (Peer& client : clients) {
        welcomed += finishLogin(std::move(client)) ? 1U : 0U;
    }
    return welcomed;
}

void showLogins(const Experiment& experiment, void (*addLogin)(Channel&, Club&)) {
    using std::chrono::milliseconds;
    Club club{.limit = milliseconds{experiment.limitMs},
              .directory = {milliseconds{experiment.lookUpMs},
                            experiment.stubborn ? Directory::LookUps::AlwaysFinish
                                                : Directory::LookUps::CanBeWithdrawn}};
    Journal notes;
    ch07::Server server{[&](Channel& child) {
        addLineCodec(child);
        addLogin(child, club);
        child.pipeline().addLast<NoteEnding>(notes).addLast<ch05::CloseOnError>();
    }};
    const auto onLoop = [&server](auto look) { return ch02::runOn(server.worker(), look); };

    const std::size_t welcomed = countLogins(server.address(), experiment.clients);
    notes.await("ended", experiment.clients);
    waitUntil("the directory is idle",
              [&] { return onLoop([&] { return club.directory.pending() == 0; }); });

    screen::figure("clients that were welcomed", screen::count(welcomed));
    screen::figure("clients that were timed out", screen::count(experiment.clients - welcomed));
    screen::figure("look-ups that ran to their end",
                   screen::count(onLoop([&] { return club.directory.answered(); })));
    screen::figure("members online, now that all have left",
                   screen::count(onLoop([&] { return club.online.size(); })));
}

void play(const Experiment& experiment) {
    screen::line(screen::count(experiment.clients) +
                 " clients log in, in four steps. Each may take " +
                 std::to_string(experiment.limitMs) + " ms.");
    screen::line("The third is a look-up, which takes " + std::to_string(experiment.lookUpMs) +
                 " ms.");

    screen::problem("callbacks, which go on after their connection has gone");
    showLogins(experiment,
               [](Channel& child, Club& club) { child.pipeline().addLast<CallbackLogin>(club); });

    screen::cure("a coroutine, which takes its unfinished work with it");
    showLogins(experiment, [](Channel& child, Club& club) {
        child.pipeline().addLast<CoroutineHandler>(
            [&club](Conversation& client) { return logIn(client, club); });
    });
}

void serve(demo::Serving& serving, std::size_t workers) {
    const ch07::Server server{addCoroutineEcho, workers, serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch15

int main(int argc, char** argv) {
    using namespace eddy;
    ch15::Experiment experiment;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 15: coroutines",
        .playFlags = {demo::NumberFlag{"--clients", &experiment.clients, 1, 400, "How many log in"},
                      demo::NumberFlag{"--limit-ms", &experiment.limitMs, 1, 3000,
                                       "The time-out of each step"},
                      demo::NumberFlag{"--look-up-ms", &experiment.lookUpMs, 0, 3000,
                                       "How long the directory takes"},
                      demo::SwitchFlag{"--stubborn", &experiment.stubborn,
                                       "Have the directory refuse to withdraw a look-up"}},
        .play = [&] { ch15::play(experiment); },
        .next = "read chapters/15-coroutines/README.md, then `make run CH=16`",
        .serves = "an echo server, written as a coroutine",
        .serveFlags = {demo::workersFlag(workers)},
        .serve = [&](demo::Serving& serving) { ch15::serve(serving, workers); },
    };
    return demo::run(app, argc, argv);
}

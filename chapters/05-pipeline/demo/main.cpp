#include <eddy/detail/messages.hpp>
#include <eddy/logging_handler.hpp>

#include "acceptor.hpp"
#include "basic_handlers.hpp"
#include "demo/app.hpp"
#include "demo_server.hpp"
#include "plain_channels.hpp"
#include "story_handlers.hpp"
#include "support/screen.hpp"

namespace eddy::ch05 {
namespace {

using namespace support;
using detail::quote;
using Server = DemoServer<ServerSocketChannel>;

void showWeldedServer() {
    screen::problem("we want a password, but chapter 04's protocol is its socket code");
    ch04::Groups groups{1};
    Peer client{std::make_shared<ch04::Acceptor>(groups.workers, ch04::Acceptor::Settings{})
                    ->listen(groups.boss.next(), loopback())};
    screen::line("the client sends \"sesame\" and gets " + quote(client.roundTrip("sesame")));
}

void showPipeline(bool fromTail) {
    Journal hops;
    const Promise<std::string> layout = Promise<std::string>::unbound();
    const Server server{[&](Channel& child) {
        addStoryHandlers(child.pipeline(), hops, fromTail);
        child.eventLoop().execute([&child, layout] {  // by then the initializer has left
            std::string names = "head";
            for (const std::string& name : child.pipeline().names()) {
                names += " - " + name;
            }
            layout.trySuccess(names + " - tail");
        });
    }};
    Peer client{server.address()};
    screen::cure(ch02::resultOf(layout.future()));

    for (const char* request : {"sesame", "hello", "boom"}) {
        client.send(request);
        const std::string reply = client.receiveLine();
        screen::line("the client sends " + quote(request) + " and gets " + quote(reply));
        for (const std::string& hop : hops.take()) {
            screen::line("    " + hop);
        }
    }
}

void serve(demo::Serving& serving, std::size_t workers, bool log) {
    const auto initChild = [log](Channel& child) {
        if (log) {
            child.pipeline().addLast<LoggingHandler>();
        }
        child.pipeline().addLast<Echo>().addLast<CloseOnError>();
    };
    const Server server{initChild, workers, serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch05

int main(int argc, char** argv) {
    using namespace eddy;
    bool fromTail = false;
    bool log = false;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 05: the pipeline",
        .playFlags = {demo::SwitchFlag{"--channel-write", &fromTail,
                                       "Reply with channel.write, not ctx.write"}},
        .play =
            [&] {
                ch05::showWeldedServer();
                ch05::showPipeline(fromTail);
            },
        .next = "read chapters/05-pipeline/README.md, then `make run CH=6`",
        .serves = "an echo server",
        .serveFlags = {demo::workersFlag(workers),
                       demo::SwitchFlag{"--log", &log, "Add a LoggingHandler"}},
        .serve = [&](demo::Serving& serving) { ch05::serve(serving, workers, log); },
    };
    return demo::run(app, argc, argv);
}

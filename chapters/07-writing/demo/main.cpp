#include <eddy/pause_while_unwritable.hpp>
#include <eddy/write_options.hpp>

#include "basic_handlers.hpp"
#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::ch07 {
namespace {

using namespace support;
using namespace std::chrono_literals;
using ChannelPtr = std::shared_ptr<Channel>;

/// A client offers `size` bytes to an echo server, and reads nothing until the server stops it.
void showSlowReader(std::size_t size, bool pause, std::size_t highMark) {
    const auto accepted = Promise<ChannelPtr>::unbound();
    const Server server{[&](Channel& child) {
        child.setOption(option::kWriteBufferWaterMark, {.low = highMark / 2, .high = highMark});
        if (pause) {
            child.pipeline().addLast<PauseWhileUnwritable>();
        }
        child.pipeline().addLast<ch05::Echo>();
        accepted.trySuccess(child.shared_from_this());
    }};
    Peer client{server.address()};
    const std::string bytes = pattern(size);
    const std::size_t sent = client.sendUntilStalled(bytes, size, 300ms);
    const ChannelPtr child = ch02::resultOf(accepted.future());
    ch02::watch(dynamic_cast<NioEventLoop&>(child->eventLoop()),
                100ms);  // let it read what it will

    const std::size_t held = child->pendingWriteBytes();
    screen::figure("the client gets to send", screen::bytes(sent) + " of " + screen::bytes(size));
    screen::figure("waiting in the server's memory",
                   screen::bar(static_cast<double>(held) / static_cast<double>(size), 20) + " " +
                       screen::bytes(held));
    screen::figure("when it reads at last, it gets", client.receive(sent) == bytes.substr(0, sent)
                                                         ? "every byte, in order"
                                                         : "WRONG BYTES");
}

void showGathering() {
    constexpr std::size_t kWrites = 5000;
    const auto accepted = Promise<ChannelPtr>::unbound();
    Server server{[&](Channel& child) { accepted.trySuccess(child.shared_from_this()); }};
    Peer client{server.address()};
    const ChannelPtr child = ch02::resultOf(accepted.future());

    const auto timeToWrite = [&](bool flushEach) {
        const Duration taken = ch02::runOn(server.worker(), [&] {
            const Duration start = threadCpuTime();
            for (std::size_t i = 0; i < kWrites; ++i) {
                child->write(ByteBuf::copyOf("x", child->alloc()));
                if (flushEach || i + 1 == kWrites) {
                    child->flush();
                }
            }
            return threadCpuTime() - start;
        });
        client.receive(kWrites);
        return screen::time(taken) + " of CPU";
    };
    screen::heading("Why write and flush are two calls: " + screen::count(kWrites) +
                    " writes of one byte");
    screen::figure("each with its own flush", timeToWrite(true));
    screen::figure("gathered by one flush", timeToWrite(false));
}

void play(std::size_t size, std::size_t highMark) {
    screen::problem("an echo client that sends and does not read");
    showSlowReader(size, /*pause=*/false, highMark);
    screen::cure("stop reading above a water mark of " + screen::bytes(highMark));
    showSlowReader(size, /*pause=*/true, highMark);
    showGathering();
}

void serve(demo::Serving& serving, std::size_t workers) {
    const Server server{addEcho, workers, serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch07

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t mebibytes = 64;
    std::size_t highKibibytes = 64;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 07: writing",
        .playFlags = {demo::NumberFlag{"--mib", &mebibytes, 1, 256,
                                       "How much the client offers, in MiB"},
                      demo::NumberFlag{"--high-kib", &highKibibytes, 1, 262144,
                                       "The high water mark, in KiB"}},
        .play = [&] { ch07::play(mebibytes * support::kMiB, highKibibytes * support::kKiB); },
        .next = "read chapters/07-writing/README.md, then `make run CH=8`",
        .serves = "an echo server",
        .serveFlags = {demo::workersFlag(workers)},
        .serve = [&](demo::Serving& serving) { ch07::serve(serving, workers); },
    };
    return demo::run(app, argc, argv);
}

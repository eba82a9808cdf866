#include <vector>

#include "basic_handlers.hpp"
#include "buffer_trial.hpp"
#include "demo/app.hpp"
#include "demo_server.hpp"
#include "reading_channels.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::ch06 {
namespace {

using namespace support;
using Server = ch05::DemoServer<ServerSocketChannel>;

constexpr std::size_t kUploadSize = 16 * kMiB;
constexpr std::size_t kChatMessages = 1000;

void showColumns(std::size_t messageSize) {
    screen::line(screen::left("buffer", 16) +
                 screen::right("reads for one of " + screen::bytes(kUploadSize), 26) +
                 screen::right("memory for " + screen::count(kChatMessages) + " of " +
                                   screen::bytes(messageSize),
                               30));
}

void showTrial(const std::string& label, const RecvByteBufAllocator& sizes,
               std::size_t messageSize) {
    const ReadTally upload = tryBuffers(sizes, 1, kUploadSize);
    const ReadTally chat = tryBuffers(sizes, kChatMessages, messageSize);
    screen::line(screen::left(label, 16) + screen::right(screen::count(upload.reads), 26) +
                 screen::right(screen::bytes(chat.room), 30));
}

void showIdleConnections() {
    constexpr std::size_t kConnections = 400;
    Server server{[](Channel& child) { child.pipeline().addLast<ch05::Echo>(); }};
    const std::string burst = pattern(32 * kKiB);
    std::vector<Peer> clients;
    clients.reserve(kConnections + 1);
    clients.emplace_back(server.address()).roundTrip(burst);  // this one fills the pool

    const std::size_t before = ch02::runOn(server.worker(), heapInUse);
    for (std::size_t i = 0; i < kConnections; ++i) {
        clients.emplace_back(server.address()).roundTrip(burst);
    }
    const std::size_t after = ch02::runOn(server.worker(), heapInUse);
    screen::heading("Between reads a connection holds no buffer");
    screen::figure("each of " + screen::count(kConnections) + " has just read",
                   screen::bytes(burst.size()));
    screen::figure("heap that each now takes, all told",
                   screen::bytes((std::max(after, before) - before) / kConnections));
}

void play(std::size_t messageSize) {
    screen::problem("a small buffer wastes system calls, and a large one memory");
    showColumns(messageSize);
    for (const std::size_t size : {std::size_t{256}, 64 * kKiB}) {
        showTrial("fixed " + screen::bytes(size),
                  RecvByteBufAllocator::fixed(size).withMaxMessagesPerRead(16), messageSize);
    }
    screen::cure("each connection learns its own size");
    showColumns(messageSize);
    showTrial("adaptive", RecvByteBufAllocator{}, messageSize);
    showIdleConnections();
}

void serve(demo::Serving& serving, std::size_t workers) {
    // Discarding takes no handler: the tail drops what reaches it, and the buffer goes to the pool.
    const Server server{[](Channel& child) { child.pipeline().addLast<ch05::CloseOnError>(); },
                        workers, serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch06

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t messageSize = 40;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 06: reading",
        .playFlags = {demo::NumberFlag{"--message-bytes", &messageSize, 1, 32768,
                                       "The size of the small messages"}},
        .play = [&] { ch06::play(messageSize); },
        .next = "read chapters/06-reading/README.md, then `make run CH=7`",
        .serves = "a server that discards its input",
        .serveFlags = {demo::workersFlag(workers)},
        .serve = [&](demo::Serving& serving) { ch06::serve(serving, workers); },
    };
    return demo::run(app, argc, argv);
}

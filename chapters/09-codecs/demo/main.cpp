#include <eddy/detail/messages.hpp>
#include <eddy/line_based_frame_decoder.hpp>

#include "chat_member.hpp"
#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "support/journal.hpp"
#include "support/screen.hpp"

namespace eddy::ch09 {
namespace {

using namespace support;

constexpr std::string_view kCommands = "GET a\nSET b 42\nDEL c\n";

/// Takes each message for one command.
class Application final : public SimpleChannelInboundHandler<ByteBuf> {
public:
    explicit Application(Journal& seen) noexcept : seen_{&seen} {}

    /// One byte back for each pass, so that the client knows when to send its next piece.
    void channelReadComplete(ChannelHandlerContext& ctx) override {
        ctx.writeAndFlush(ByteBuf::copyOf("."));
    }

    void exceptionCaught(ChannelHandlerContext& /*ctx*/, const std::exception_ptr& cause) override {
        seen_->add(holds<TooLongFrameException>(cause) ? "(too long)" : describe(cause));
    }

private:
    void channelRead0(ChannelHandlerContext& /*ctx*/, ByteBuf&& command) override {
        seen_->add(detail::quote(command.view()));
    }

    Journal* seen_;
};

/// Sends the commands `pieceSize` bytes at a time. A `maxLine` of 0 means no decoder.
void showDelivery(std::size_t pieceSize, std::size_t maxLine) {
    Journal seen;
    const ch07::Server server{[&](Channel& child) {
        if (maxLine > 0) {
            child.pipeline().addLast<LineBasedFrameDecoder>(maxLine);
        }
        child.pipeline().addLast<Application>(seen);
    }};
    Peer client{server.address()};
    for (std::size_t sent = 0; sent < kCommands.size(); sent += pieceSize) {
        client.send(kCommands.substr(sent, pieceSize));
        client.receive(1);
    }
    std::string messages;
    for (const std::string& message : seen.lines()) {
        messages += " " + message;
    }
    screen::line(screen::left("in pieces of " + std::to_string(pieceSize) + ":", 17) + messages);
}

void play(std::size_t pieceSize, std::size_t maxLine) {
    screen::line("The client sends three commands: " + detail::quote(kCommands));
    screen::problem("the handler gets whatever each read happened to bring");
    showDelivery(kCommands.size(), 0);
    showDelivery(pieceSize, 0);
    screen::cure("a decoder in front of it");
    showDelivery(kCommands.size(), maxLine);
    showDelivery(pieceSize, maxLine);
    showDelivery(1, maxLine);
}

void serve(demo::Serving& serving, std::size_t workers, Duration patience) {
    ChatRoom room;
    const ch07::Server server{[&](Channel& child) { addChat(child, room, patience); }, workers,
                              serving.address()};
    serving.runUntilStopped(server.address());
}

}  // namespace
}  // namespace eddy::ch09

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t pieceSize = 4;
    std::size_t maxLine = 80;
    std::size_t patienceMs = 2000;
    std::size_t workers = 0;
    const demo::App app{
        .title = "Chapter 09: codecs",
        .playFlags = {demo::NumberFlag{"--piece-bytes", &pieceSize, 1, 21,
                                       "How many bytes arrive at a time"},
                      demo::NumberFlag{"--max-line", &maxLine, 1, 65536,
                                       "The decoder's longest line"}},
        .play = [&] { ch09::play(pieceSize, maxLine); },
        .next = "read chapters/09-codecs/README.md, then `make run CH=10`",
        .serves = "a chat",
        .serveFlags = {demo::workersFlag(workers),
                       demo::NumberFlag{
                           "--patience-ms", &patienceMs, 1, 3'600'000,
                           "How long a member that does not read may hold up the room"}},
        .serve =
            [&](demo::Serving& serving) {
                ch09::serve(serving, workers, std::chrono::milliseconds{patienceMs});
            },
    };
    return demo::run(app, argc, argv);
}

// A line `get N` is answered with N bytes, made as the client takes them. `ping` is answered `pong`
// a moment later. No client can fill its memory, a silent or stuck one is closed, and SIGTERM
// drains the connections.

#include <algorithm>
#include <charconv>
#include <iostream>
#include <optional>
#include <string>

#include <eddy/eddy.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;

constexpr std::size_t kMaxLine = 1024;
constexpr std::size_t kChunk = 16384;

std::optional<std::size_t> parseGet(std::string_view line) {
    constexpr std::string_view kVerb = "get ";
    if (!line.starts_with(kVerb)) {
        return std::nullopt;
    }
    std::size_t size = 0;
    const char* last = line.data() + line.size();
    const auto [end, error] = std::from_chars(line.data() + kVerb.size(), last, size);
    return error == std::errc{} && end == last ? std::optional{size} : std::nullopt;
}

eddy::ChunkedInput bytes(std::size_t size) {
    return eddy::ChunkedInput{[left = size]() mutable -> std::optional<eddy::ByteBuf> {
        if (left == 0) {
            return std::nullopt;
        }
        const std::size_t next = std::min(left, kChunk);
        left -= next;
        return eddy::ByteBuf::copyOf(std::string(next, 'x'));
    }};
}

/// The pause keeps the next request back, so the replies stay in order and only one is ever owed.
void pongLater(Context& ctx) {
    ctx.schedule(
        [reply = eddy::OwedReply{ctx}, pause = ctx.channel().pauseReading()] {
            reply->writeAndFlush(eddy::ByteBuf::copyOf("pong\n"));
        },
        100ms);
}

class Downloads final : public eddy::SimpleChannelInboundHandler<eddy::ByteBuf> {
    void channelRead0(Context& ctx, eddy::ByteBuf&& line) override {
        if (const std::optional<std::size_t> size = parseGet(line.view())) {
            ctx.write(bytes(*size));
        } else if (line.view() == "ping") {
            pongLater(ctx);
        } else {
            ctx.writeAndFlush(eddy::ByteBuf::copyOf("what?\n"));
        }
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& cause) override {
        if (eddy::holds<eddy::TooLongFrameException>(cause)) {
            ctx.writeAndFlush(eddy::ByteBuf::copyOf("what?\n"));
        } else {
            ctx.close();
        }
    }
};

}  // namespace

int main() {
    const eddy::StopSignal stop;
    eddy::ChannelGroup channels;
    eddy::NioEventLoopGroup boss{1};
    eddy::NioEventLoopGroup workers{2};

    const auto initChild = [&](eddy::Channel& child) {
        channels.add(child);
        child.pipeline()
            .addLast<eddy::ReadTimeoutHandler>(60s)
            .addLast<eddy::ChunkedWriteHandler>()
            .addLast<eddy::LineBasedFrameDecoder>(kMaxLine)
            .addLast<eddy::HoldWhileUnwritable>()
            .addLast<Downloads>()
            .addLast<eddy::CloseAfterLastReply>();
    };
    const auto server = eddy::ServerBootstrap{boss, workers}
                            .channel<eddy::NioServerSocketChannel>()
                            .childHandler(initChild)
                            .bind("127.0.0.1", 0)
                            .sync();
    channels.add(*server);  // so that the drain stops accepting
    std::cout << "listening on " << server->localAddress().toString() << '\n' << std::flush;

    stop.wait();
    const eddy::CloseResult result = channels.drain(30s).sync();
    std::cout << result.closedInTime << " closed in time, " << result.cutOff << " cut off\n";
}

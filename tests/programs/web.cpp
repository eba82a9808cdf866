// A web server with a whole response, a streamed one, a file and a WebSocket. SIGINT or SIGTERM
// drains it.

#include <iostream>

#include <eddy/eddy.hpp>
#include <eddy/http.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;

eddy::ChunkedInput countdown(int from) {
    return eddy::ChunkedInput{[left = from]() mutable -> std::optional<eddy::ByteBuf> {
        if (left == 0) {
            return std::nullopt;
        }
        return eddy::ByteBuf::copyOf(std::to_string(left--) + "\n");
    }};
}

class Pages final : public eddy::SimpleChannelInboundHandler<eddy::FullHttpRequest> {
    void channelRead0(Context& ctx, eddy::FullHttpRequest&& request) override {
        const eddy::QueryStringDecoder uri{request.uri};
        if (uri.path() == "/greet") {
            const std::string name = uri.parameter("name").value_or("stranger");
            ctx.writeAndFlush(eddy::plainTextResponse(200, "hello, " + name));
        } else if (uri.path() == "/countdown") {
            ctx.write(eddy::HttpResponse{.headers = {{"Content-Type", "text/plain"}}});
            ctx.write(countdown(1000));
            ctx.writeAndFlush(eddy::LastHttpContent{});
        } else if (uri.path() == "/program") {
            eddy::FileRegion file{"/proc/self/exe"};
            const std::string length = std::to_string(file.count());
            ctx.write(eddy::HttpResponse{.headers = {{"Content-Length", length}}});
            ctx.write(std::move(file));
            ctx.writeAndFlush(eddy::LastHttpContent{});
        } else {
            ctx.writeAndFlush(eddy::plainTextResponse(404, "not here"));
        }
    }
};

/// Every error reaches this, and ends the connection.
class TextEcho final : public eddy::ChannelHandler {
    void channelRead(Context& ctx, eddy::Message&& message) override {
        if (message.is<eddy::TextWebSocketFrame>()) {
            ctx.writeAndFlush(std::move(message));
        }
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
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
            .addLast<eddy::HttpServerCodec>()
            .addLast<eddy::HttpObjectAggregator>(65536U)
            .addLast<eddy::WebSocketServerProtocolHandler>("/echo")
            .addLast<eddy::ChunkedWriteHandler>()
            .addLast<eddy::PauseWhileUnwritable>()
            .addLast<Pages>()
            .addLast<TextEcho>()
            .addLast<eddy::CloseAfterLastReply>();
    };
    const auto server = eddy::ServerBootstrap{boss, workers}
                            .channel<eddy::NioServerSocketChannel>()
                            .childHandler(initChild)
                            .bind("127.0.0.1", 0)
                            .sync();
    channels.add(*server);
    std::cout << "listening on " << server->localAddress().toString() << '\n' << std::flush;

    stop.wait();
    channels.drain(5s).sync();
}

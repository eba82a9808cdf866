// A line protocol that begins in the clear, and changes to TLS at the line STARTTLS.
//
//   start_tls CERT KEY    answers each line with "plain LINE" or "secure LINE", on a free port

#include <iostream>
#include <string>

#include <eddy/eddy.hpp>
#include <eddy/tls.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;

std::shared_ptr<eddy::ChannelHandler> newDecoder() {
    return std::make_shared<eddy::LineBasedFrameDecoder>(1024U);
}

void addTls(const eddy::ContextHandle& own, const eddy::SslContext& tls) {
    const auto handler = std::make_shared<eddy::SslHandler>(tls);
    own->pipeline().addFirst(handler);
    handler->handshakeFuture().addListener([own](const eddy::Future<eddy::SslSession>& result) {
        if (result.isSuccess()) {
            own->pipeline().addBefore("hold", "lines", newDecoder());
        }
    });
}

class Session final : public eddy::SimpleChannelInboundHandler<eddy::ByteBuf> {
public:
    explicit Session(eddy::SslContext tls) noexcept : tls_{std::move(tls)} {}

    void channelRead0(Context& ctx, eddy::ByteBuf&& line) override {
        if (state_ == State::Plain && line.view() == "STARTTLS") {
            startTls(ctx);
        } else if (state_ != State::Changing) {  // else it came in the clear, from anyone
            const std::string how = state_ == State::Secure ? "secure " : "plain ";
            ctx.writeAndFlush(eddy::ByteBuf::copyOf(how + line.toString() + "\n"));
        }
    }

    void userEventTriggered(Context& ctx, eddy::Message&& event) override {
        if (event.is<eddy::SslHandshakeCompletionEvent>()) {
            const bool failed = event.as<eddy::SslHandshakeCompletionEvent>().cause != nullptr;
            state_ = failed ? State::Changing : State::Secure;
        }
        ctx.fireUserEventTriggered(std::move(event));
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }

private:
    enum class State : std::uint8_t { Plain, Changing, Secure };

    void startTls(Context& ctx) {
        state_ = State::Changing;
        ctx.pipeline().remove("lines");
        const auto sent = ctx.writeAndFlush(eddy::ByteBuf::copyOf("GO\n"), ctx.newPromise());
        sent.addListener([tls = tls_, own = ctx.handle()](const eddy::Future<void>& result) {
            if (result.isSuccess()) {
                addTls(own, tls);
            }
        });
    }

    eddy::SslContext tls_;
    State state_ = State::Plain;
};

void serve(const eddy::SslIdentity& identity) {
    const eddy::StopSignal stop;
    const auto fill =
        [tls = eddy::SslContext::forServer({.identities = {identity}})](eddy::Channel& child) {
            child.pipeline()
                .addLast<eddy::ReadTimeoutHandler>(60s)
                .addLast("lines", newDecoder())
                .addLast("hold", std::make_shared<eddy::HoldWhileUnwritable>())
                .addLast<Session>(tls)
                .addLast<eddy::CloseAfterLastReply>();
        };
    eddy::NioEventLoopGroup group{1};
    const auto listener = eddy::ServerBootstrap{group, group}
                              .channel<eddy::NioServerSocketChannel>()
                              .childHandler(fill)
                              .bind(eddy::SocketAddress::parse("127.0.0.1", 0).value())
                              .sync();
    std::cout << "listening on " << listener->localAddress().toString() << '\n' << std::flush;
    stop.wait();
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: start_tls CERT KEY\n";
        return 2;
    }
    try {
        serve(eddy::SslIdentity::fromFiles(argv[1], argv[2]));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

// Both sides of TLS.
//
//   tls_echo serve CERT KEY [CLIENTS]   an echo on a free port, for clients that CLIENTS has signed
//   tls_echo say HOST PORT AUTHORITY    sends one line, and prints what comes until the end

#include <iostream>
#include <string>
#include <vector>

#include <eddy/eddy.hpp>
#include <eddy/tls.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;
using Words = std::vector<std::string>;

class Echo final : public eddy::ChannelHandler {
public:
    void userEventTriggered(Context& ctx, eddy::Message&& event) override {
        if (event.is<eddy::SslHandshakeCompletionEvent>()) {
            const auto& [session, cause] = event.as<eddy::SslHandshakeCompletionEvent>();
            if (!cause) {
                ctx.writeAndFlush(eddy::ByteBuf::copyOf("hello, " + session.peerSubject + "\n"));
            }
        }
        ctx.fireUserEventTriggered(std::move(event));
    }

    void channelRead(Context& ctx, eddy::Message&& bytes) override { ctx.write(std::move(bytes)); }
    void channelReadComplete(Context& ctx) override { ctx.flush(); }
    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }
};

void serve(const Words& words) {
    const eddy::StopSignal stop;
    eddy::SslServerConfig config;
    config.identities = {eddy::SslIdentity::fromFiles(words.at(2), words.at(3))};
    if (words.size() > 4) {
        config.clientAuthorities = eddy::readPemFile(words[4]);
    }
    const auto tls = eddy::SslContext::forServer(config);
    const auto fill = [tls](eddy::Channel& child) {
        child.pipeline()
            .addLast<eddy::SslHandler>(tls)
            .addLast<eddy::PauseWhileUnwritable>()
            .addLast<Echo>()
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

/// Prints what comes. Its promise succeeds only if that was all that the peer had to say.
class Printer final : public eddy::ChannelHandler {
public:
    explicit Printer(eddy::Promise<void> done) noexcept : done_{std::move(done)} {}

    void channelRead(Context& /*ctx*/, eddy::Message&& bytes) override {
        std::cout << bytes.as<eddy::ByteBuf>().view();
    }
    void exceptionCaught(Context& /*ctx*/, const std::exception_ptr& cause) override {
        done_.tryFailure(cause);
    }
    void channelInactive(Context& /*ctx*/) override { done_.trySuccess(); }

private:
    eddy::Promise<void> done_;
};

void say(const std::string& host, std::uint16_t port, const std::string& authority) {
    eddy::NioEventLoopGroup group{1};
    const eddy::Promise<void> done{group.next()};
    eddy::SslClientConfig config;
    config.authorities = eddy::readPemFile(authority);
    const auto tls = std::make_shared<eddy::SslHandler>(eddy::SslContext::forClient(config), host);
    const auto fill = [tls, done](eddy::Channel& own) {
        own.pipeline().addLast(tls).addLast<Printer>(done);
    };
    const auto channel = eddy::Bootstrap{group}
                             .channel<eddy::NioSocketChannel>()
                             .handler(fill)
                             .connect(host, port)
                             .sync();
    std::cout << tls->handshakeFuture().sync().version + "\n";
    channel->writeAndFlush(eddy::ByteBuf::copyOf("a line\n"), channel->newPromise()).sync();
    channel->shutdownOutput();
    done.future().sync(60s);
}

}  // namespace

int main(int argc, char** argv) {
    const Words words{argv, argv + argc};
    try {
        if (words.size() >= 4 && words[1] == "serve") {
            serve(words);
        } else if (words.size() == 5 && words[1] == "say") {
            say(words[2], static_cast<std::uint16_t>(std::stoi(words[3])), words[4]);
        } else {
            std::cerr << "usage: tls_echo serve CERT KEY [CLIENTS] | say HOST PORT AUTHORITY\n";
            return 2;
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

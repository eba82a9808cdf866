// A request and reply service with its client. A frame is a 4-byte length, an 8-byte id and text.
// It plays both ends, and exits with 0 if every check holds.

#include <algorithm>
#include <cctype>
#include <iostream>
#include <map>

#include <eddy/eddy.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;
using Reply = eddy::Future<std::string>;

constexpr std::size_t kMaxFrame = 1024;  // with its length and its id
constexpr auto kPatience = 30s;

eddy::ChannelPipeline& addFraming(eddy::Channel& channel) {
    return channel.pipeline()
        .addLast<eddy::LengthFieldBasedFrameDecoder>(kMaxFrame, eddy::LengthField{.strip = 4})
        .addLast<eddy::LengthFieldPrepender>(4U);
}

eddy::ByteBuf encode(std::uint64_t id, std::string_view text) {
    eddy::ByteBuf frame;
    frame.writeInt(id).writeBytes(text);
    return frame;
}

/// Answers in upper case, but never to "ignore".
class UpperCaser final : public eddy::SimpleChannelInboundHandler<eddy::ByteBuf> {
    void channelRead0(Context& ctx, eddy::ByteBuf&& frame) override {
        const auto id = frame.readInt<std::uint64_t>();
        std::string text = frame.toString();
        if (text != "ignore") {
            std::ranges::transform(text, text.begin(),
                                   [](unsigned char c) { return std::toupper(c); });
            ctx.write(encode(id, text));
        }
    }

    void channelReadComplete(Context& ctx) override { ctx.flush(); }
    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }
};

/// Starts a server that closes a connection after `silence`, and returns its address.
eddy::SocketAddress serve(eddy::EventLoopGroup& group, eddy::Delay silence) {
    return eddy::ServerBootstrap{group}
        .channel<eddy::NioServerSocketChannel>()
        .childHandler([silence](eddy::Channel& child) {
            addFraming(child)
                .addLast<eddy::PauseWhileUnwritable>()
                .addLast<eddy::ReadTimeoutHandler>(silence)
                .addLast<UpperCaser>();
        })
        .bind("127.0.0.1", 0)
        .sync(kPatience)
        ->localAddress();
}

struct Call {
    std::string text;
    eddy::Promise<std::string> reply;
};

/// Turns each Call into a frame, and matches the replies to the calls.
class Caller final : public eddy::SimpleChannelInboundHandler<eddy::ByteBuf>,
                     public std::enable_shared_from_this<Caller> {
    void write(Context& ctx, eddy::Message&& message,
               const eddy::ChannelPromise& promise) override {
        const Call& call = message.as<Call>();
        const std::uint64_t id = nextId_++;
        waiting_.emplace(id, call.reply);
        call.reply.future().addListener(
            [self = shared_from_this(), id](auto&) { self->waiting_.erase(id); });
        ctx.write(encode(id, call.text), promise);
    }

    // Both take calls out of the map first, since a listener may run at once.

    void channelRead0(Context& /*ctx*/, eddy::ByteBuf&& frame) override {
        if (const auto call = waiting_.extract(frame.readInt<std::uint64_t>())) {
            call.mapped().trySuccess(frame.toString());
        }
    }

    void channelInactive(Context& /*ctx*/) override {
        for (const auto& [id, reply] : std::exchange(waiting_, {})) {
            reply.tryFailure(eddy::ClosedChannelException{});
        }
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }

    std::uint64_t nextId_ = 0;
    std::map<std::uint64_t, eddy::Promise<std::string>> waiting_;
};

std::shared_ptr<eddy::Channel> connect(eddy::EventLoopGroup& group,
                                       const eddy::SocketAddress& server) {
    return eddy::Bootstrap{group}
        .channel<eddy::NioSocketChannel>()
        .handler([](eddy::Channel& channel) { addFraming(channel).addLast<Caller>(); })
        .connect(server)
        .sync(kPatience);
}

/// Any thread.
Reply call(eddy::Channel& channel, std::string text, eddy::Delay timeout = 10min) {
    const eddy::Promise<std::string> reply{channel.eventLoop()};
    channel.eventLoop().failAfter(reply, timeout);
    // A closed channel has no handlers, so only the write's future can report a late call.
    channel.writeAndFlush(Call{std::move(text), reply}, channel.newPromise())
        .addListener([reply](const eddy::ChannelFuture& written) {
            if (!written.isSuccess()) {
                reply.tryFailure(written.cause());
            }
        });
    return reply.future();
}

template <typename Exception>
bool failsWith(const Reply& reply) {
    return reply.await(kPatience) && eddy::holds<Exception>(reply.cause());
}

void check(const std::string& claim, bool holds) {
    if (!holds) {
        throw std::runtime_error{"it is not true that " + claim};
    }
    std::cout << claim << '\n';
}

}  // namespace

int main() try {
    eddy::NioEventLoopGroup servers{1};
    eddy::NioEventLoopGroup clients{1};
    const auto client = connect(clients, serve(servers, 10min));
    const Reply unanswered = call(*client, "ignore");

    std::map<std::string, Reply> replies;
    for (int i = 0; i < 500; ++i) {
        replies.emplace("N" + std::to_string(i), call(*client, "n" + std::to_string(i)));
    }
    check("500 calls at once get their own replies",
          std::ranges::all_of(replies, [](const auto& entry) {
              return entry.second.sync(kPatience) == entry.first;
          }));

    check("an ignored call times out",
          failsWith<eddy::TimeoutException>(call(*client, "ignore", 50ms)));
    check("the connection is still of use", call(*client, "again").sync(kPatience) == "AGAIN");

    const auto failsAsClosed = failsWith<eddy::ClosedChannelException>;
    check("a long frame closes the connection",
          failsAsClosed(call(*client, std::string(kMaxFrame, 'x'))));
    check("a call in flight then fails", failsAsClosed(unanswered));
    check("a later call fails", failsAsClosed(call(*client, "late")));

    check("a silent client is closed",
          connect(clients, serve(servers, 100ms))->closeFuture().await(kPatience));
    return 0;
} catch (...) {
    std::cerr << eddy::describe(std::current_exception()) << '\n';
    return 1;
}

// A line `work MS` blocks that long on an executor, and is answered `done MS`. SIGTERM drains the
// connections.

#include <charconv>
#include <iostream>
#include <optional>
#include <string>
#include <thread>

#include <eddy/eddy.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;

constexpr std::size_t kMaxLine = 1024;
constexpr unsigned kLongestJob = 10'000;

std::optional<unsigned> parseWork(std::string_view line) {
    constexpr std::string_view kVerb = "work ";
    if (!line.starts_with(kVerb)) {
        return std::nullopt;
    }
    unsigned ms = 0;
    const char* last = line.data() + line.size();
    const auto [end, error] = std::from_chars(line.data() + kVerb.size(), last, ms);
    return error == std::errc{} && end == last && ms <= kLongestJob ? std::optional{ms}
                                                                    : std::nullopt;
}

/// Runs on an executor. Every reply comes from here, which keeps them in order.
class Worker final : public eddy::SimpleChannelInboundHandler<eddy::ByteBuf> {
    void channelRead0(Context& ctx, eddy::ByteBuf&& line) override {
        if (!ctx.channel().isOpen()) {
            return;  // nobody is left to answer, and the work would only delay the exit
        }
        const std::optional<unsigned> ms = parseWork(line.view());
        std::this_thread::sleep_for(std::chrono::milliseconds{ms.value_or(0)});
        ctx.writeAndFlush(
            eddy::ByteBuf::copyOf(ms ? "done " + std::to_string(*ms) + '\n' : "what?\n"));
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
    eddy::DefaultEventExecutorGroup jobs{8};
    eddy::NioEventLoopGroup boss{1};
    eddy::NioEventLoopGroup workers{2};

    const auto initChild = [&](eddy::Channel& child) {
        channels.add(child);
        child.pipeline()
            .addLast<eddy::PauseWhileUnwritable>()
            .addLast<eddy::LineBasedFrameDecoder>(kMaxLine)
            .addLast<Worker>(jobs)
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

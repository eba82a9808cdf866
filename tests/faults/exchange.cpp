#include "exchange.hpp"

#include <eddy/detail/thread.hpp>
#include <eddy/detail/write_watching.hpp>

#include "basic_handlers.hpp"
#include "testing/sleep_watch.hpp"

namespace eddy::testing {
namespace {

/// Sends the request in pieces, ends its stream, and keeps what comes back.
class Client final : public ChannelHandler {
public:
    Client(const std::string& request, std::string& echoed)
        : request_{&request}, echoed_{&echoed} {}

    void channelActive(ChannelHandlerContext& ctx) override {
        const std::string_view request = *request_;
        const std::size_t half = request.size() / 2;
        ctx.write(ByteBuf::copyOf(request.substr(0, half)));
        ctx.writeAndFlush(ByteBuf::copyOf(request.substr(half)), ctx.newPromise())
            .addListener([](const ChannelFuture& sent) {
                if (sent.isSuccess()) {
                    sent.channel()->shutdownOutput().addListener(closeUnlessSuccess);
                }
                closeUnlessSuccess(sent);
            });
        sinceOutputMoved(ctx.channel());
    }

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        *echoed_ += message.as<ByteBuf>().view();
    }

private:
    static void closeUnlessSuccess(const ChannelFuture& result) {
        if (!result.isSuccess()) {
            result.channel()->pipeline().fireExceptionCaught(result.cause());
            result.channel()->close();
        }
    }

    const std::string* request_;
    std::string* echoed_;
};

/// After an error a listener pauses for a second. This makes that second pass.
class SkipPause final : public ChannelHandler {
public:
    explicit SkipPause(ManualClock& clock) noexcept : clock_{&clock} {}

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        clock_->advance(1s);
        ctx.fireExceptionCaught(cause);
    }

private:
    ManualClock* clock_;
};

/// Thrown for a hang, and so not to be taken for one of the library's errors.
struct Hang : std::logic_error {
    using std::logic_error::logic_error;
};

template <typename SomeFuture>
auto awaited(const SomeFuture& future, const char* what) {
    if (!future.await(kPatience)) {
        throw Hang{std::string{"it hung before "} + what};
    }
    return future.sync();
}

void awaitSleep(NioEventLoop& loop) {
    const SleepWatch watch;
    awaited(loop.submit([&watch] { watch.watchThisThread(); }), "a task ran");
    const TimePoint deadline = now() + kPatience;
    while (!watch.sleepingFor()) {
        if (now() > deadline) {
            throw Hang{loop.name() + " spins"};
        }
        std::this_thread::yield();
    }
}

void play(const std::string& request, std::string& echoed) {
    const auto clock = std::make_shared<ManualClock>();
    DefaultEventExecutorGroup executors{1};
    NioEventLoopGroup boss{1, {.name = "boss", .clock = clock}};
    NioEventLoopGroup workers{2, {.name = "worker"}};

    const auto server = awaited(
        ServerBootstrap{boss, workers}
            .channel<NioServerSocketChannel>()
            .handler([&](Channel& own) { own.pipeline().addLast<SkipPause>(*clock); })
            .childOption(option::kSoKeepAlive, true)
            .childHandler([&executors](Channel& child) {
                child.pipeline().addLast<ch05::Echo>(executors).addLast<CloseAfterLastReply>();
            })
            .bind(loopback()),
        "the bind had ended");
    const auto client =
        awaited(Bootstrap{workers}
                    .channel<NioSocketChannel>()
                    .handler([&](Channel& own) { own.pipeline().addLast<Client>(request, echoed); })
                    .connect("echo.test", server->localAddress().port()),
                "the connect had ended");
    workers.rebuildSelectors();
    awaited(client->closeFuture(), "the client had closed");

    for (NioEventLoop* loop : {&boss.at(0), &workers.at(0), &workers.at(1)}) {
        awaitSleep(*loop);
    }
}

}  // namespace

Outcome exchange(const std::string& request) {
    const FakeNames names{[](const std::string&) { return Lines{"127.0.0.1"}; }};
    LogCapture log;
    Outcome outcome;
    try {
        play(request, outcome.echoed);
    } catch (const std::runtime_error& error) {
        log.add(error.what());
    }
    waitUntil("the resolver's thread had ended", [] { return runningThreads == 0; });
    for (const std::string& line : log.lines()) {
        outcome.reports += line + "\n";
    }
    return outcome;
}

}  // namespace eddy::testing

// Prints each line that a server sends, and connects again whenever the connection fails or ends.
// SIGTERM stops it.
//
//     reconnect SERVER_PORT [FIRST_WAIT_MS LONGEST_WAIT_MS]

#include <algorithm>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <eddy/eddy.hpp>

namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using Context = eddy::ChannelHandlerContext;

constexpr std::size_t kMaxLine = 1024;

// A server whose host has gone sends no end of stream. Only its silence tells.
constexpr auto kLongestSilence = 60s;

void print(const std::string& line) {
    std::cout << line << '\n' << std::flush;
}

/// Waits that double, up to a limit.
class Backoff {
public:
    Backoff(milliseconds first, milliseconds longest) : first_{first}, longest_{longest} {
        if (first < 1ms || longest < first) {
            throw std::invalid_argument{"the first wait must be from 1 ms up to the longest"};
        }
    }

    /// Somewhere in the upper half of the present step. Without that jitter, all the clients that
    /// one crash cut off would come back at the same moments.
    milliseconds next() {
        std::uniform_int_distribution jitter{(step_ - step_ / 2).count(), step_.count()};
        step_ += std::min(step_, longest_ - step_);
        return milliseconds{jitter(random_)};
    }

    void startOver() { step_ = first_; }

private:
    const milliseconds first_;
    const milliseconds longest_;
    milliseconds step_ = first_;
    std::minstd_rand random_{std::random_device{}()};
};

class Printer final : public eddy::SimpleChannelInboundHandler<eddy::ByteBuf> {
public:
    explicit Printer(std::shared_ptr<Backoff> backoff) : backoff_{std::move(backoff)} {}

private:
    void channelRead0(Context& /*ctx*/, eddy::ByteBuf&& line) override {
        // Not at the connect: a server in trouble may accept each client and drop it at once.
        backoff_->startOver();
        print("> " + line.toString());
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& cause) override {
        print(eddy::describe(cause));
        ctx.close();
    }

    const std::shared_ptr<Backoff> backoff_;
};

/// Keeps one connection up. Only its loop may call it.
class Reconnector : public std::enable_shared_from_this<Reconnector> {
public:
    Reconnector(eddy::EventLoop& loop, const eddy::SocketAddress& server, const Backoff& backoff)
        : loop_{loop},
          bootstrap_{loop},
          server_{server},
          backoff_{std::make_shared<Backoff>(backoff)} {
        bootstrap_.channel<eddy::NioSocketChannel>()
            .option(eddy::option::kConnectTimeout, 10s)
            .handler([shared = backoff_](eddy::Channel& channel) {
                channel.pipeline()
                    .addLast<eddy::ReadTimeoutHandler>(kLongestSilence)
                    .addLast<eddy::LineBasedFrameDecoder>(kMaxLine)
                    .addLast<Printer>(shared);
            });
    }

    void start() { beginRound(0ms); }

    void stop() {
        stopped_ = true;
        if (round_) {
            round_->cancel();  // withdraws the wait or the connect, whichever it has reached
        }
        if (channel_) {
            channel_->close();
        }
    }

private:
    /// A round is a wait, a connect, and the connection's life. A listener starts the next, since
    /// a chain of `then` that never ends would keep every link.
    void beginRound(milliseconds wait) {
        const auto self = shared_from_this();
        round_ = loop_.schedule([] {}, wait).then([self] { return self->connect(); });
        round_->addListener([self](const eddy::Future<void>& ended) { self->endRound(ended); });
    }

    eddy::Future<void> connect() {
        if (stopped_) {
            throw eddy::CancellationException{};  // the wait had ended, so it was too late to
                                                  // cancel
        }
        const eddy::ChannelFuture attempt = bootstrap_.connect(server_);
        channel_ = attempt.channel();
        return attempt.then([](const std::shared_ptr<eddy::Channel>& channel) {
            print("connected");
            return channel->closeFuture();
        });
    }

    void endRound(const eddy::Future<void>& ended) {
        channel_.reset();
        if (stopped_ || loop_.isShuttingDown()) {
            print("stopped");
            return;
        }
        const milliseconds wait = backoff_->next();
        print(ended.isSuccess() ? "disconnected" : eddy::describe(ended.cause()));
        print("waiting " + std::to_string(wait.count()) + " ms");
        beginRound(wait);
    }

    eddy::EventLoop& loop_;
    eddy::Bootstrap bootstrap_;
    const eddy::SocketAddress server_;
    const std::shared_ptr<Backoff> backoff_;

    std::optional<eddy::Future<void>> round_;
    std::shared_ptr<eddy::Channel> channel_;
    bool stopped_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const unsigned long port = arguments.empty() ? 0 : std::stoul(arguments[0]);
    if (port == 0 || port > 65535 || (arguments.size() != 1 && arguments.size() != 3)) {
        throw std::invalid_argument{"usage: reconnect SERVER_PORT [FIRST_WAIT_MS LONGEST_WAIT_MS]"};
    }
    const auto server = eddy::SocketAddress::parse("127.0.0.1", static_cast<std::uint16_t>(port));
    const Backoff backoff = arguments.size() == 1 ? Backoff{100ms, 30s}
                                                  : Backoff{milliseconds{std::stol(arguments[1])},
                                                            milliseconds{std::stol(arguments[2])}};

    const eddy::StopSignal stop;
    eddy::NioEventLoopGroup group{1};
    eddy::EventLoop& loop = group.next();
    const auto client = std::make_shared<Reconnector>(loop, server.value(), backoff);

    loop.execute([client] { client->start(); });
    stop.wait();
    loop.submit([client] { client->stop(); }).sync();
    return 0;
} catch (...) {
    std::cerr << eddy::describe(std::current_exception()) << '\n';
    return 1;
}

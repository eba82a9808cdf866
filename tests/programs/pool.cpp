// A gateway, in front of a server that answers a line with a line. Each client sends one request,
// which goes to the server over one of a few pooled connections. SIGTERM stops it.
//
//     pool SERVER_PORT [ACQUIRE_TIMEOUT_MS]

#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <eddy/eddy.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;
using ChannelPtr = std::shared_ptr<eddy::Channel>;

constexpr std::size_t kMaxLine = 1024;
constexpr auto kReplyTimeout = 60s;

struct PoolLimits {
    /// Those that are connecting, idle or lent.
    std::size_t connections;
    /// Callers beyond that number. One more is refused at once.
    std::size_t waiters;
    eddy::Delay acquireTimeout;
};

/// Lends connections to one server, to the caller that has waited longest. It belongs to one loop,
/// as its connections do, and so needs no lock. Only that loop may call it.
class ChannelPool : public std::enable_shared_from_this<ChannelPool> {
public:
    ChannelPool(eddy::EventLoop& loop, const eddy::SocketAddress& server,
                eddy::ChannelInitializer::Function initChannel, const PoolLimits& limits)
        : loop_{loop}, bootstrap_{loop}, server_{server}, limits_{limits}, closed_{loop} {
        bootstrap_.channel<eddy::NioSocketChannel>().handler(std::move(initChannel));
    }

    /// Calls `work(channel)`, which returns a future, and takes the channel back when that is done.
    /// So no caller can forget to return one.
    template <typename Work>
    auto use(Work work) {
        const eddy::Future<ChannelPtr> acquired = acquire();
        auto result = acquired.then(std::move(work));
        result.addListener([self = shared_from_this(), acquired](const auto& done) {
            if (acquired.isSuccess()) {
                self->release(acquired.sync(), done.isSuccess());
            }
        });
        return result;
    }

    /// Refuses those who wait and those who come later. The future succeeds when the work that is
    /// under way has finished, and every connection has closed.
    eddy::Future<void> close() {
        closing_ = true;
        while (!waiters_.empty()) {
            nextWaiter().tryFailure(std::runtime_error{"the pool is closed"});
        }
        for (const ChannelPtr& channel : std::set{all_}) {  // a copy, since each takes itself out
            if (!lent_.contains(channel)) {
                channel->close();
            }
        }
        dispatch();
        return closed_.future();
    }

private:
    eddy::Future<ChannelPtr> acquire() {
        const eddy::Promise<ChannelPtr> waiter{loop_};
        if (closing_) {
            waiter.setFailure(std::runtime_error{"the pool is closed"});
        } else if (lent_.size() + waiters_.size() >= limits_.connections + limits_.waiters) {
            waiter.setFailure(std::runtime_error{"too many are waiting"});
        } else {
            enqueue(waiter);
            dispatch();
        }
        return waiter.future();
    }

    void enqueue(const eddy::Promise<ChannelPtr>& waiter) {
        loop_.failAfter(waiter, limits_.acquireTimeout);
        const std::uint64_t ticket = nextTicket_++;
        waiters_.emplace(ticket, waiter);
        // One that times out gives up its place at once.
        waiter.future().addListener(
            [self = shared_from_this(), ticket](const auto&) { self->waiters_.erase(ticket); });
    }

    /// Takes it out first, since its listeners may run at once and call the pool.
    eddy::Promise<ChannelPtr> nextWaiter() { return waiters_.extract(waiters_.begin()).mapped(); }

    void release(const ChannelPtr& channel, bool succeeded) {
        lent_.erase(channel);
        if (succeeded && !closing_ && channel->isActive()) {
            idle_.push_back(channel);
        } else {
            channel->close();  // after a failure, a late reply would reach the next caller
        }
        dispatch();
    }

    /// Every change ends here, and this does whatever has become possible.
    void dispatch() {
        while (!waiters_.empty() && !idle_.empty()) {
            lendNewestIdle();
        }
        while (waiters_.size() > connecting_ && all_.size() < limits_.connections) {
            connect();
        }
        if (closing_ && all_.empty() && lent_.empty()) {
            closed_.trySuccess();
        }
    }

    void lendNewestIdle() {
        const ChannelPtr channel = std::move(idle_.back());
        idle_.pop_back();
        if (!channel->isActive()) {
            return;  // it has just closed, and the news is on its way
        }
        lent_.insert(channel);
        if (!nextWaiter().trySuccess(channel)) {  // it has just timed out
            lent_.erase(channel);
            idle_.push_back(channel);
        }
    }

    void connect() {
        const eddy::ChannelFuture attempt = bootstrap_.connect(server_);
        ++connecting_;
        all_.insert(attempt.channel());
        const auto self = shared_from_this();
        attempt.addListener([self](const auto& ended) { self->onConnectEnded(ended); });
        attempt.channel()->closeFuture().addListener(
            [self](const auto& closed) { self->onClosed(closed.channel()); });
    }

    void onConnectEnded(const eddy::ChannelFuture& attempt) {
        --connecting_;
        if (attempt.isSuccess()) {
            idle_.push_back(attempt.channel());
        } else if (waiters_.size() > connecting_) {
            // Each failure answers one waiter, or a server that is down would be tried in a spin.
            nextWaiter().tryFailure(attempt.cause());
        }
        dispatch();
    }

    void onClosed(const ChannelPtr& channel) {
        all_.erase(channel);
        std::erase(idle_, channel);
        dispatch();
    }

    eddy::EventLoop& loop_;
    eddy::Bootstrap bootstrap_;
    const eddy::SocketAddress server_;
    const PoolLimits limits_;

    std::map<std::uint64_t, eddy::Promise<ChannelPtr>> waiters_;  // by ticket, so oldest first
    std::uint64_t nextTicket_ = 0;
    std::set<ChannelPtr> all_;
    std::set<ChannelPtr> lent_;
    std::vector<ChannelPtr> idle_;
    std::size_t connecting_ = 0;
    bool closing_ = false;
    const eddy::Promise<void> closed_;
};

eddy::ChannelPipeline& addLines(eddy::ChannelPipeline& pipeline) {
    return pipeline.addLast<eddy::LineBasedFrameDecoder>(kMaxLine)
        .addLast<eddy::StringDecoder>()
        .addLast<eddy::StringEncoder>();
}

struct Call {
    std::string request;
    eddy::Promise<std::string> reply;
};

/// On a pooled connection, which carries one Call at a time.
class Caller final : public eddy::SimpleChannelInboundHandler<std::string> {
    void write(Context& ctx, eddy::Message&& message,
               const eddy::ChannelPromise& promise) override {
        const Call& call = message.as<Call>();
        reply_ = call.reply;
        ctx.write(call.request + '\n', promise);
    }

    void channelRead0(Context& ctx, std::string&& line) override {
        if (const auto reply = std::exchange(reply_, std::nullopt)) {
            reply->trySuccess(std::move(line));
        } else {
            ctx.close();  // nobody asked, so the two ends are out of step
        }
    }

    void channelInactive(Context& /*ctx*/) override {
        if (reply_) {
            reply_->tryFailure(eddy::ClosedChannelException{});
        }
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }

    std::optional<eddy::Promise<std::string>> reply_;
};

eddy::Future<std::string> call(eddy::Channel& channel, const std::string& request) {
    const eddy::Promise<std::string> reply{channel.eventLoop()};
    channel.eventLoop().failAfter(reply, kReplyTimeout);
    channel.writeAndFlush(Call{request, reply}, channel.newPromise())
        .addListener([reply](const eddy::ChannelFuture& written) {
            if (!written.isSuccess()) {
                reply.tryFailure(written.cause());
            }
        });
    return reply.future();
}

/// On a client's connection. It answers the first line, and closes.
class Gateway final : public eddy::SimpleChannelInboundHandler<std::string> {
public:
    explicit Gateway(std::shared_ptr<ChannelPool> pool) : pool_{std::move(pool)} {}

private:
    void channelRead0(Context& ctx, std::string&& request) override {
        if (std::exchange(asked_, true)) {
            return;
        }
        pool_->use([request](const ChannelPtr& server) { return call(*server, request); })
            .addListener([client = eddy::OwedReply{ctx}](const eddy::Future<std::string>& done) {
                const std::string answer =
                    done.isSuccess() ? done.sync() : "ERROR " + eddy::describe(done.cause());
                client->writeAndFlush(answer + '\n');
                eddy::closeGracefully(client->channel(), kReplyTimeout);
            });
    }

    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }

    const std::shared_ptr<ChannelPool> pool_;
    bool asked_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const unsigned long port = arguments.empty() ? 0 : std::stoul(arguments[0]);
    if (port == 0 || port > 65535) {
        throw std::invalid_argument{"usage: pool SERVER_PORT [ACQUIRE_TIMEOUT_MS]"};
    }
    const auto server = eddy::SocketAddress::parse("127.0.0.1", static_cast<std::uint16_t>(port));
    const std::chrono::milliseconds timeout{arguments.size() > 1 ? std::stol(arguments[1]) : 5000};

    const eddy::StopSignal stop;
    eddy::ChannelGroup clients;
    eddy::NioEventLoopGroup group{1};
    eddy::EventLoop& loop = group.next();

    const auto pool = std::make_shared<ChannelPool>(
        loop, server.value(),
        [](eddy::Channel& channel) { addLines(channel.pipeline()).addLast<Caller>(); },
        PoolLimits{.connections = 2, .waiters = 3, .acquireTimeout = timeout});

    const auto listener = eddy::ServerBootstrap{group}
                              .channel<eddy::NioServerSocketChannel>()
                              .childHandler([&clients, pool](eddy::Channel& child) {
                                  clients.add(child);
                                  addLines(child.pipeline())
                                      .addLast<Gateway>(pool)
                                      .addLast<eddy::CloseAfterLastReply>();
                              })
                              .bind("127.0.0.1", 0)
                              .sync();
    std::cout << "listening on " << listener->localAddress().toString() << '\n' << std::flush;

    stop.wait();
    listener->close()
        .then([pool] { return pool->close(); })
        .then([&clients] { return clients.drain(10s); })
        .sync();
    return 0;
} catch (...) {
    std::cerr << eddy::describe(std::current_exception()) << '\n';
    return 1;
}

// Lines of `SUB topic` and `PUB topic text`. A subscriber that falls too far behind is closed.

#include <iostream>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include <eddy/eddy.hpp>

namespace {

using Context = eddy::ChannelHandlerContext;

constexpr std::size_t kMaxLine = 8192;
constexpr std::size_t kMaxLag = std::size_t{4} << 20U;

/// Who listens to what. Any thread.
class Topics {
public:
    void subscribe(const std::string& topic, eddy::Channel& channel) {
        const std::scoped_lock lock{mutex_};
        groups_[topic].add(channel);
    }

    void unsubscribe(const std::string& topic, const eddy::Channel& channel) {
        const std::scoped_lock lock{mutex_};
        groups_[topic].remove(channel);
        if (groups_[topic].size() == 0) {
            groups_.erase(topic);
        }
    }

    void publish(const std::string& topic, const std::string& text) {
        const std::scoped_lock lock{mutex_};
        if (const auto found = groups_.find(topic); found != groups_.end()) {
            found->second.writeAndFlush(eddy::ByteBuf::copyOf(text));
        }
    }

private:
    std::mutex mutex_;
    std::map<std::string, eddy::ChannelGroup> groups_;
};

class Session final : public eddy::SimpleChannelInboundHandler<std::string> {
public:
    explicit Session(Topics& topics) : topics_{&topics} {}

private:
    void channelRead0(Context& ctx, std::string&& line) override {
        ctx.write(eddy::ByteBuf::copyOf(obey(ctx.channel(), line) ? "OK\n" : "what?\n"));
    }

    void channelReadComplete(Context& ctx) override { ctx.flush(); }
    void exceptionCaught(Context& ctx, const std::exception_ptr& /*cause*/) override {
        ctx.close();
    }

    void channelInactive(Context& ctx) override {
        for (const std::string& topic : subscribed_) {
            topics_->unsubscribe(topic, ctx.channel());
        }
    }

    bool obey(eddy::Channel& channel, const std::string& line) {
        const std::size_t space = line.find(' ', 4);
        if (line.starts_with("SUB ") && space == std::string::npos) {
            topics_->subscribe(*subscribed_.insert(line.substr(4)).first, channel);
            return true;
        }
        if (line.starts_with("PUB ") && space != std::string::npos) {
            topics_->publish(line.substr(4, space - 4), line.substr(4) + '\n');
            return true;
        }
        return false;
    }

    Topics* topics_;
    std::set<std::string> subscribed_;
};

}  // namespace

int main() {
    const eddy::StopSignal stop;
    Topics topics;
    eddy::NioEventLoopGroup boss{1};
    eddy::NioEventLoopGroup workers{2};

    const auto initChild = [&topics](eddy::Channel& child) {
        child.pipeline()
            .addLast<eddy::WriteLimitHandler>(kMaxLag)
            .addLast<eddy::PauseWhileUnwritable>()
            .addLast<eddy::LineBasedFrameDecoder>(kMaxLine)
            .addLast<eddy::StringDecoder>()
            .addLast<Session>(topics)
            .addLast<eddy::CloseAfterLastReply>();
    };
    const auto server = eddy::ServerBootstrap{boss, workers}
                            .channel<eddy::NioServerSocketChannel>()
                            .childHandler(initChild)
                            .bind("127.0.0.1", 0)
                            .sync();
    std::cout << "listening on " << server->localAddress().toString() << '\n' << std::flush;
    stop.wait();
}

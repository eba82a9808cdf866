// Runs the experiments of the book's widgets on the real library. Each argument after the widget's
// name is one setting of its controls, in JSON, and each gets a line of JSON with the result.

#include <iostream>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include <eddy/detail/io_ratio.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/eddy.hpp>

#include "demo_server.hpp"
#include "support/peer.hpp"

namespace eddy {
namespace {

using nlohmann::json;
using Server = ch05::DemoServer<NioServerSocketChannel>;
using std::chrono::microseconds;

/// An executor with no thread, whose one pass we run ourselves.
class OnePass final : public EventExecutor {
public:
    explicit OnePass(std::shared_ptr<const Clock> clock)
        : EventExecutor{{.name = "pass", .clock = std::move(clock)}} {
        claimThread();
    }

    using EventExecutor::runAllTasks;
    bool isShuttingDown() const noexcept override { return false; }

private:
    void start() override {}
    void wakeUpBy(TimePoint /*time*/) override {}
};

json ioRatio(const json& controls) {
    const auto clock = std::make_shared<ManualClock>();
    const auto executor = std::make_shared<OnePass>(clock);
    const microseconds taskTime{controls.at("task").get<int>()};
    int tasks = 0;
    for (int i = 0; i < 10'000; ++i) {
        executor->execute([&] {
            clock->advance(taskTime);
            ++tasks;
        });
    }
    const detail::TaskBudget budget = detail::IoRatio{controls.at("ratio").get<int>()}.taskBudget(
        microseconds{controls.at("io").get<int>()});
    executor->runAllTasks(budget);
    return {{"budget", budget ? json(*budget / microseconds{1}) : json{}}, {"tasks", tasks}};
}

/// Keeps the trace events. Make it before the loops, so that it outlives them.
class Notes final : public detail::trace::Observer {
public:
    Notes() { detail::trace::observer = this; }
    Notes(const Notes&) = delete;
    Notes& operator=(const Notes&) = delete;
    ~Notes() override { detail::trace::observer = nullptr; }

    void record(detail::trace::Phase /*phase*/, std::string_view event,
                std::initializer_list<detail::trace::Field> fields) noexcept override {
        json note{{"event", event}};
        for (const auto& [key, value] : fields) {
            std::visit([&note, name = std::string{key}](const auto& held) { note[name] = held; },
                       value);
        }
        const std::scoped_lock lock{mutex_};
        notes_.push_back(std::move(note));
    }

    /// The events of these kinds since the last call.
    json take(const std::set<std::string>& kinds) {
        const std::scoped_lock lock{mutex_};
        json taken = json::array();
        for (json& note : std::exchange(notes_, {})) {
            if (kinds.contains(note.at("event").get<std::string>())) {
                taken.push_back(std::move(note));
            }
        }
        return taken;
    }

private:
    std::mutex mutex_;
    std::vector<json> notes_;
};

/// A real connection, to which each message comes whole.
class Connection {
public:
    explicit Connection(const ChannelInitializer::Function& initChild)
        : server_{[this, initChild](Channel& child) {
              child.setOption(option::kSoRcvBuf, 200'000);
              initChild(child);
              accepted_.trySuccess(child.shared_from_this());
          }},
          peer_{server_.address()},
          child_{ch02::resultOf(accepted_.future())} {}

    /// Returns once the loop has dealt with `bytes`.
    void arrive(const std::string& bytes) {
        const auto read = Promise<void>::unbound();
        server_.worker().execute([&] {
            peer_.send(bytes);
            const auto deadline = std::chrono::steady_clock::now() + support::kPatience;
            while (child_->unsafe().unreadBytes() < bytes.size() &&
                   std::chrono::steady_clock::now() < deadline) {
                std::this_thread::yield();
            }
            // A timer waits for the next pass, and comes after that pass's reads.
            server_.worker().schedule([read] { read.trySuccess(); }, Duration::zero());
        });
        ch02::resultOf(read.future());
    }

private:
    Promise<std::shared_ptr<Channel>> accepted_ = Promise<std::shared_ptr<Channel>>::unbound();
    Server server_;
    support::Peer peer_;
    std::shared_ptr<Channel> child_;
};

json adaptiveSize(const json& messages) {
    Notes notes;
    Connection connection{[](Channel& /*child*/) {}};
    json reads = json::array();
    for (const json& size : messages) {
        connection.arrive(support::pattern(size.get<std::size_t>()));
        reads.push_back(notes.take({"recv"}));
    }
    return reads;
}

class Shout final : public MessageToMessageEncoder<std::string> {
    void encode(ChannelHandlerContext& /*ctx*/, std::string&& text,
                std::vector<Message>& out) override {
        std::ranges::transform(text, text.begin(),
                               [](char c) { return static_cast<char>(std::toupper(c)); });
        out.emplace_back(std::move(text));
    }
};

class Reply final : public SimpleChannelInboundHandler<std::string> {
public:
    explicit Reply(bool fromTail) noexcept : fromTail_{fromTail} {}

private:
    void channelRead0(ChannelHandlerContext& ctx, std::string&& text) override {
        if (fromTail_) {
            ctx.channel().writeAndFlush(std::move(text));
        } else {
            ctx.writeAndFlush(std::move(text));
        }
    }

    bool fromTail_;
};

json pipeline(const json& controls) {
    Notes notes;
    Connection connection{[&controls](Channel& child) {
        for (const json& name : controls.at("order")) {
            if (name == "decode") {
                child.pipeline().addLast("decode", std::make_shared<StringDecoder>());
            } else if (name == "encode") {
                child.pipeline().addLast("encode", std::make_shared<StringEncoder>());
            } else if (name == "shout") {
                child.pipeline().addLast("shout", std::make_shared<Shout>());
            } else {
                child.pipeline().addLast(
                    "reply", std::make_shared<Reply>(controls.at("fromTail").get<bool>()));
            }
        }
    }};
    connection.arrive("hi");
    return notes.take({"channelRead", "write", "send"});
}

}  // namespace
}  // namespace eddy

int main(int argc, char** argv) try {
    const std::map<std::string_view, nlohmann::json (*)(const nlohmann::json&)> widgets{
        {"io-ratio", eddy::ioRatio},
        {"adaptive-size", eddy::adaptiveSize},
        {"pipeline", eddy::pipeline}};
    const std::vector<std::string_view> arguments{argv + 1, argv + argc};
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        std::cout << widgets.at(arguments[0])(nlohmann::json::parse(arguments[i])) << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

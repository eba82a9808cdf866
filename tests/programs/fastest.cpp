// A server and a client, as coroutines: fastest PORT...
//
// It puts each line that a client sends to the servers on all of those local ports, and answers
// with the first line that comes back. If a server fails first, or none is in time, it says so.

#include <iostream>
#include <span>
#include <string>
#include <vector>

#include <eddy/coroutines.hpp>

namespace {

using namespace std::chrono_literals;
using Addresses = std::vector<eddy::SocketAddress>;

constexpr std::size_t kMaxLine = 8192;
constexpr auto kReplyTimeout = 20s;
constexpr auto kIdleTimeout = 60s;

void addLineCodec(eddy::Channel& channel) {
    channel.pipeline()
        .addLast<eddy::StringEncoder>()
        .addLast<eddy::LineBasedFrameDecoder>(kMaxLine)
        .addLast<eddy::StringDecoder>();
}

eddy::Coroutine<std::string> ask(eddy::SocketAddress address, std::string question) {
    eddy::Bootstrap bootstrap{eddy::currentLoop()};
    bootstrap.channel<eddy::NioSocketChannel>().handler(addLineCodec);
    eddy::Conversation server = co_await eddy::Conversation::connect(bootstrap, address);
    co_await server.write(question + "\n");
    co_return co_await server.read<std::string>();
}

eddy::Coroutine<std::string> askAll(const Addresses& servers, std::string question) {
    std::vector<eddy::Coroutine<std::string>> rivals;
    rivals.reserve(servers.size());
    for (const eddy::SocketAddress& server : servers) {
        rivals.push_back(ask(server, question));
    }
    try {
        co_return co_await eddy::withTimeout(eddy::race(std::move(rivals)), kReplyTimeout);
    } catch (const std::runtime_error& error) {
        co_return std::string{"no answer: "} + error.what();
    }
}

eddy::Coroutine<> serve(eddy::Conversation& client, const Addresses& servers) {
    while (std::optional<std::string> question = co_await client.next<std::string>()) {
        const std::string answer = co_await askAll(servers, std::move(*question));
        co_await client.write(answer + "\n");
    }
}

}  // namespace

int main(int argc, char** argv) {
    Addresses servers;
    for (const char* port : std::span{argv, static_cast<std::size_t>(argc)}.subspan(1)) {
        const auto number = static_cast<std::uint16_t>(std::stoi(port));
        servers.push_back(eddy::SocketAddress::parse("127.0.0.1", number).value());
    }
    if (servers.empty()) {
        std::cerr << "usage: fastest PORT...\n";
        return 2;
    }
    const eddy::StopSignal stop;
    eddy::ChannelGroup channels;
    eddy::NioEventLoopGroup group{2};

    const auto initChild = [&](eddy::Channel& child) {
        channels.add(child);
        child.pipeline().addLast<eddy::ReadTimeoutHandler>(kIdleTimeout);
        addLineCodec(child);
        child.pipeline().addLast<eddy::CoroutineHandler>(
            [&servers](eddy::Conversation& client) { return serve(client, servers); });
    };
    const auto listener = eddy::ServerBootstrap{group}
                              .channel<eddy::NioServerSocketChannel>()
                              .childHandler(initChild)
                              .bind("127.0.0.1", 0)
                              .sync();
    channels.add(*listener);
    std::cout << "listening on " << listener->localAddress().toString() << '\n' << std::flush;

    stop.wait();
    channels.drain(30s).sync();
}

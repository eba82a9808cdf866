// A client: fetch HOST PORT URI prints the body of one response, and exits 0 if its status is 200.

#include <iostream>
#include <span>

#include <eddy/eddy.hpp>
#include <eddy/http.hpp>

namespace {

using namespace std::chrono_literals;
using Context = eddy::ChannelHandlerContext;
using Answer = eddy::Promise<eddy::FullHttpResponse>;

class Receiver final : public eddy::SimpleChannelInboundHandler<eddy::FullHttpResponse> {
public:
    explicit Receiver(Answer answer) noexcept : answer_{std::move(answer)} {}

    void exceptionCaught(Context& /*ctx*/, const std::exception_ptr& cause) override {
        answer_.tryFailure(cause);
    }

private:
    void channelRead0(Context& /*ctx*/, eddy::FullHttpResponse&& response) override {
        if (response.status >= 200) {  // any other is interim, and the real one follows
            answer_.trySuccess(std::move(response));
        }
    }

    Answer answer_;
};

eddy::FullHttpResponse fetch(const std::string& host, std::uint16_t port, const std::string& uri) {
    eddy::NioEventLoopGroup group{1};
    const Answer answer{group.next()};
    const auto fill = [answer](eddy::Channel& own) {
        own.pipeline()
            .addLast<eddy::HttpClientCodec>()
            .addLast<eddy::HttpObjectAggregator>(256U << 20U)
            .addLast<Receiver>(answer);
    };
    const auto channel = eddy::Bootstrap{group}
                             .channel<eddy::NioSocketChannel>()
                             .handler(fill)
                             .connect(host, port)
                             .sync();
    const std::string authority = host + ":" + std::to_string(port);
    channel->writeAndFlush(eddy::FullHttpRequest{{.uri = uri, .headers = {{"Host", authority}}}});
    return answer.future().sync(60s);
}

}  // namespace

int main(int argc, char** argv) {
    const std::span words{argv, static_cast<std::size_t>(argc)};
    if (words.size() != 4) {
        std::cerr << "usage: fetch HOST PORT URI\n";
        return 2;
    }
    try {
        const auto port = static_cast<std::uint16_t>(std::stoi(words[2]));
        const eddy::FullHttpResponse response = fetch(words[1], port, words[3]);
        std::cout << response.content.view();
        return response.status == 200 ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

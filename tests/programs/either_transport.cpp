// An echo server that uses io_uring where it may, and epoll elsewhere.
//
//   either_transport PORT

#include <iostream>
#include <string>

#include <eddy/uring.hpp>

class Echo final : public eddy::ChannelHandler {
public:
    void channelRead(eddy::ChannelHandlerContext& ctx, eddy::Message&& message) override {
        ctx.write(std::move(message));
    }
    void channelReadComplete(eddy::ChannelHandlerContext& ctx) override { ctx.flush(); }
};

void fill(eddy::Channel& child) {
    child.pipeline()
        .addLast<eddy::PauseWhileUnwritable>()
        .addLast<Echo>()
        .addLast<eddy::CloseAfterLastReply>();
}

template <typename Group, typename ServerChannel>
void serve(std::uint16_t port) {
    const eddy::StopSignal stop;
    Group boss{1};
    Group workers;
    const auto server = eddy::ServerBootstrap{boss, workers}
                            .channel<ServerChannel>()
                            .childHandler(fill)
                            .bind("127.0.0.1", port)
                            .sync();
    std::cout << "listening on " << server->localAddress().toString() << '\n' << std::flush;
    stop.wait();
}

int main(int argc, char** argv) try {
    const auto port = static_cast<std::uint16_t>(argc > 1 ? std::stoi(argv[1]) : 7000);
    if (eddy::IoUring::isAvailable()) {
        std::cerr << "on io_uring\n";
        serve<eddy::IoUringEventLoopGroup, eddy::IoUringServerSocketChannel>(port);
    } else {
        std::cerr << "on epoll, since " << eddy::IoUring::unavailabilityCause() << '\n';
        serve<eddy::NioEventLoopGroup, eddy::NioServerSocketChannel>(port);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

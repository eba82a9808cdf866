// Chapter 07's echo, through its whole pipeline. The argument is one of:
//
//   boss       a boss and one worker
//   one-loop   one loop that does both jobs
//   plain      a boss and a worker, with the echo as the only handler, as Netty's server has it
//   timers     a boss, and a worker that has 100,000 timers set

#include <string_view>

#include <eddy/eddy.hpp>

#include "basic_handlers.hpp"
#include "echo_pipeline.hpp"
#include "listener.hpp"

int main(int argc, char** argv) {
    using namespace eddy;
    const std::string_view mode = argc > 1 ? argv[1] : "boss";

    NioEventLoopGroup boss{1};
    NioEventLoopGroup workers{1};
    if (mode == "timers") {
        for (int i = 0; i < 100'000; ++i) {
            workers.next().schedule([] {}, std::chrono::hours{1} + std::chrono::milliseconds{i});
        }
    }
    ChannelInitializer::Function initChild = ch07::addEcho;
    if (mode == "plain") {
        initChild = [echo = std::make_shared<ch05::Echo>()](Channel& child) {
            child.pipeline().addLast(echo);
        };
    }
    const auto server = ServerBootstrap{mode == "one-loop" ? workers : boss, workers}
                            .channel<NioServerSocketChannel>()
                            .childHandler(initChild)
                            .bind(support::loopback())
                            .sync();
    bench::announce(server->localAddress());
    server->closeFuture().sync();
}

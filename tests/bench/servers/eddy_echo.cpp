// Chapter 07's echo, through its whole pipeline. The argument is one of:
//
//   boss       a boss and one worker
//   one-loop   one loop that does both jobs
//   timers     a boss, and a worker that has 100,000 timers set

#include <string_view>

#include <eddy/eddy.hpp>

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
    const auto server = ServerBootstrap{mode == "one-loop" ? workers : boss, workers}
                            .channel<NioServerSocketChannel>()
                            .childHandler(ch07::addEcho)
                            .bind(support::loopback())
                            .sync();
    bench::announce(server->localAddress());
    server->closeFuture().sync();
}

// Chapter 07's echo, through its whole pipeline, with a boss and one worker on io_uring.

#include <eddy/uring.hpp>

#include "echo_pipeline.hpp"
#include "listener.hpp"

int main() {
    using namespace eddy;
    IoUringEventLoopGroup boss{1};
    IoUringEventLoopGroup workers{1};
    const auto server = ServerBootstrap{boss, workers}
                            .channel<IoUringServerSocketChannel>()
                            .childHandler(ch07::addEcho)
                            .bind(support::loopback())
                            .sync();
    bench::announce(server->localAddress());
    server->closeFuture().sync();
}

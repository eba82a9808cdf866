// Chapter 15's echo, which is a coroutine, with a boss and one worker.

#include <eddy/eddy.hpp>

#include "coroutine_echo.hpp"
#include "listener.hpp"

int main() {
    using namespace eddy;
    NioEventLoopGroup boss{1};
    NioEventLoopGroup workers{1};
    const auto server = ServerBootstrap{boss, workers}
                            .channel<NioServerSocketChannel>()
                            .childHandler(ch15::addCoroutineEcho)
                            .bind(support::loopback())
                            .sync();
    bench::announce(server->localAddress());
    server->closeFuture().sync();
}

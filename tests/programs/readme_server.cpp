#include <eddy/eddy.hpp>

class Echo final : public eddy::ChannelHandler {
public:
    void channelRead(eddy::ChannelHandlerContext& ctx, eddy::Message&& message) override {
        ctx.write(std::move(message));
    }
    void channelReadComplete(eddy::ChannelHandlerContext& ctx) override { ctx.flush(); }
};

int main() {
    eddy::NioEventLoopGroup boss{1}, workers;
    auto server = eddy::ServerBootstrap{boss, workers}
                      .channel<eddy::NioServerSocketChannel>()
                      .childHandler([](eddy::Channel& child) {
                          child.pipeline().addLast<eddy::PauseWhileUnwritable>().addLast<Echo>();
                      })
                      .bind("127.0.0.1", 7000)
                      .sync();
    server->closeFuture().sync();
}

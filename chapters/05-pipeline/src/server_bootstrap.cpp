#include <eddy/detail/server_bootstrap_acceptor.hpp>
#include <eddy/server_bootstrap.hpp>

namespace eddy {

ServerBootstrap::ServerBootstrap(EventLoopGroup& boss, EventLoopGroup& workers) noexcept
    : boss_{detail::chooserOf(boss)}, workers_{detail::chooserOf(workers)} {}

ServerBootstrap& ServerBootstrap::childHandler(ChannelInitializer::Function initChannel) {
    childRecipe_.setInitializer(std::move(initChannel));
    return *this;
}

ServerBootstrap& ServerBootstrap::handler(ChannelInitializer::Function initChannel) {
    recipe_.setInitializer(std::move(initChannel));
    return *this;
}

ChannelFuture ServerBootstrap::bind(const std::string& host, std::uint16_t port) const {
    return bind(SocketAddress::resolve(host, port).front());
}

ChannelFuture ServerBootstrap::bind(const SocketAddress& address) const {
    if (makeChannel_ == nullptr || !childRecipe_.hasInitializer()) {
        throw std::logic_error{
            "a ServerBootstrap needs channel<Kind>() and childHandler() before bind()"};
    }
    EventLoop& loop = boss_->next();
    const std::shared_ptr<Channel> server = makeChannel_();
    const ChannelPromise bound{Promise<void>{loop}, server};
    const auto acceptor = std::make_shared<detail::ServerBootstrapAcceptor>(workers_, childRecipe_);

    recipe_.launch(bound, loop, [server, acceptor, address, bound] {
        // Only now, so that it comes after the handlers that the user's initializer has added.
        server->pipeline().addLast(acceptor);
        server->bind(address, bound).addListener([](const ChannelFuture& result) {
            if (!result.isSuccess()) {
                result.channel()->close();
            }
        });
    });
    return bound.future();
}

}  // namespace eddy

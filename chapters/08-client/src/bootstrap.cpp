#include <eddy/bootstrap.hpp>
#include <eddy/detail/connector.hpp>
#include <eddy/detail/nio_client_transport.hpp>

namespace eddy {

template <>
std::shared_ptr<Channel> detail::newClient<NioSocketChannel>() {
    return std::make_shared<NioSocketChannel>(std::in_place_type<NioClientTransport>);
}

Bootstrap::Bootstrap(EventLoopGroup& group)
    : nextLoop_{[loops = detail::chooserOf(group)]() -> EventLoop& { return loops->next(); }} {}

Bootstrap::Bootstrap(EventLoop& loop)
    : nextLoop_{[only = loop.shared_from_this()]() -> EventLoop& { return *only; }} {}

Bootstrap& Bootstrap::handler(ChannelInitializer::Function initChannel) {
    recipe_.setInitializer(std::move(initChannel));
    return *this;
}

Bootstrap& Bootstrap::localAddress(const SocketAddress& address) noexcept {
    local_ = address;
    return *this;
}

ChannelFuture Bootstrap::connect(const SocketAddress& address) const {
    return launch([address](detail::Connector& connector) { connector.connectTo(address); });
}

ChannelFuture Bootstrap::connect(const std::string& host, std::uint16_t port) const {
    if (const auto numeric = SocketAddress::parse(host, port)) {
        return connect(*numeric);
    }
    return launch([host, port](detail::Connector& connector) { connector.connectTo(host, port); });
}

ChannelFuture Bootstrap::launch(std::function<void(detail::Connector&)> start) const {
    if (makeChannel_ == nullptr || !recipe_.hasInitializer()) {
        throw std::logic_error{"a Bootstrap needs channel<Kind>() and handler() before connect()"};
    }
    EventLoop& loop = nextLoop_();
    const std::shared_ptr<Channel> client = makeChannel_();
    const ChannelPromise connected{Promise<void>{loop}, client};
    connected.setCancellable(true);
    recipe_.launch(connected, loop, [connected, local = local_, start = std::move(start)] {
        start(*std::make_shared<detail::Connector>(connected, local));
    });
    return connected.future();
}

}  // namespace eddy

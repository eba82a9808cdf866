#pragma once

#include <eddy/server_bootstrap.hpp>

#include "groups.hpp"
#include "loop_probes.hpp"
#include "support/peer.hpp"

namespace eddy::ch05 {

/// A running server with a boss and workers of its own, for the demos and tests from here on.
/// `Kind` is the chapter's server channel.
template <typename Kind>
class DemoServer {
public:
    explicit DemoServer(ChannelInitializer::Function initChild, std::size_t workers = 1,
                        const SocketAddress& address = support::loopback())
        : groups_{workers},
          listener_{ch02::resultOf(ServerBootstrap{groups_.boss, groups_.workers}
                                       .channel<Kind>()
                                       .childHandler(std::move(initChild))
                                       .bind(address))} {}

    SocketAddress address() const noexcept { return listener_->localAddress(); }
    Channel& listener() noexcept { return *listener_; }

    /// The first worker.
    NioEventLoop& worker() { return groups_.workers.at(0); }

private:
    ch04::Groups groups_;
    std::shared_ptr<Channel> listener_;
};

}  // namespace eddy::ch05

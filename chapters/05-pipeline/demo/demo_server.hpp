#pragma once

#include <eddy/server_bootstrap.hpp>

#include "groups.hpp"
#include "loop_probes.hpp"
#include "support/peer.hpp"

namespace eddy::ch05 {

/// A running server with a boss and workers of its own, for the demos and tests from here on.
/// `Kind` is the chapter's server channel, and `Group` has the loops that can run it.
template <typename Kind, typename Group = NioEventLoopGroup>
class DemoServer {
public:
    explicit DemoServer(ChannelInitializer::Function initChild, std::size_t workers = 1,
                        const SocketAddress& address = support::loopback())
        : groups_{workers},
          listener_{ch02::resultOf(ServerBootstrap{groups_.boss, groups_.workers}
                                       .template channel<Kind>()
                                       .childHandler(std::move(initChild))
                                       .bind(address))} {}

    SocketAddress address() const noexcept { return listener_->localAddress(); }
    Channel& listener() const noexcept { return *listener_; }

    /// The first worker.
    auto& worker() { return groups_.workers.at(0); }

private:
    ch04::GroupsOf<Group> groups_;
    std::shared_ptr<Channel> listener_;
};

}  // namespace eddy::ch05

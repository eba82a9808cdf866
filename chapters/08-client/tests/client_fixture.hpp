#pragma once

#include "probe.hpp"
#include "support/dead_ends.hpp"

namespace eddy::testing {

/// A bootstrap on one loop with a manual clock, and something for it to connect to.
struct ClientFixture : ProbeFixture {
    ClientFixture() {
        bootstrap.channel<NioSocketChannel>().handler([this](Channel& channel) {
            channel.pipeline().addLast(probe("P", "connect channelActive"));
        });
    }

    void advance(Duration step) {
        settle(*loop);
        clock->advance(step);
        settle(*loop);
    }

    Socket listener = Socket::listeningOn(loopback());
    SocketAddress target = listener.localAddress();
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    std::optional<NioEventLoopGroup> group{std::in_place, 1, EventLoopOptions{.clock = clock}};
    std::shared_ptr<EventExecutor> loop = group->next().shared_from_this();
    Bootstrap bootstrap{*group};
};

}  // namespace eddy::testing

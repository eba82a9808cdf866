#pragma once

#include <eddy/detail/nio_transport.hpp>

#include "demo_server.hpp"
#include "probe.hpp"

namespace eddy::testing {

inline int descriptorOf(Channel& channel) {
    return channel.unsafe().fd();
}

/// Reads to the end, and says how that came: "a clean end" or "a reset".
inline std::string endingSeenBy(Peer& peer) {
    try {
        peer.receiveAll();
        return "a clean end";
    } catch (const std::system_error& error) {
        return error.code() == std::errc::connection_reset ? "a reset" : error.what();
    }
}

/// A server of the given kind with one client, and the server's channel for that client.
template <typename Kind>
struct Served {
    explicit Served(const ChannelInitializer::Function& initChild, int receiveBuffer = 0)
        : server{[this, initChild](Channel& channel) {
              initChild(channel);
              accepted.trySuccess(channel.shared_from_this());
          }},
          peer{server.address(), receiveBuffer},
          child{resultOf(accepted.future())} {
        settle(loop);
    }

    Served(const Served&) = delete;
    Served& operator=(const Served&) = delete;
    /// The channel closes before its peer does, so that it sees no end that the test did not make.
    ~Served() {
        if (child) {
            CHECK_MESSAGE(child->close().await(kPatience), "the channel did not close");
        }
    }

    /// Runs `action` on the channel's loop, and lets its effects follow.
    void onLoop(const std::function<void()>& action) {
        runOn(loop, action);
        settle(loop);
    }

    /// The peer sends `bytes`, and the loop sees none of them until all have come.
    void arrive(std::string_view bytes) {
        onLoop([&] {
            peer.send(bytes);
            awaitUnread(descriptorOf(*child), bytes.size());
        });
    }

    Promise<std::shared_ptr<Channel>> accepted = Promise<std::shared_ptr<Channel>>::unbound();
    ch05::DemoServer<Kind> server;
    NioEventLoop& loop = server.worker();
    Peer peer;
    std::shared_ptr<Channel> child;
};

}  // namespace eddy::testing

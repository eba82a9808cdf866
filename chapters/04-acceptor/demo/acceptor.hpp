#pragma once

#include <memory>

#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/event_executor_group.hpp>

#include "echo_child.hpp"

namespace eddy::ch04 {

/// Listens on a boss loop, and gives each connection to the next worker as an EchoChild.
class Acceptor final : public detail::TransportOwner,
                       public std::enable_shared_from_this<Acceptor> {
public:
    struct Settings {
        Narrator narrate = [](std::string_view /*step*/) {};
        Duration pauseAfterError = std::chrono::seconds{1};
    };

    Acceptor(EventLoopGroup& workers, Settings settings);

    /// Registers and binds, and returns the address once it listens. From then on the boss keeps
    /// the acceptor alive.
    SocketAddress listen(EventLoop& boss, const SocketAddress& address);

private:
    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRegistered() override { settings_.narrate("register0: the listener gets a key"); }
    void onActive() override;
    void onRead(Message&& message) override;
    void onError(const std::exception_ptr& cause) override;

    std::shared_ptr<detail::RoundRobin> workers_;
    Settings settings_;
    detail::NioMessageUnsafe transport_;
};

}  // namespace eddy::ch04

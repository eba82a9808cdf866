#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <eddy/detail/nio_transport.hpp>

#include "echo.hpp"

namespace eddy::ch04 {

/// Hears of each step in a channel's life, on the thread that takes it.
using Narrator = std::function<void(std::string_view step)>;

/// A connection that echoes. Its protocol is welded into its transport, as chapter 05 will regret.
class EchoChild final : public detail::TransportOwner,
                        public detail::NioTransport,
                        public std::enable_shared_from_this<EchoChild> {
public:
    EchoChild(detail::AcceptedSocket accepted, Narrator narrate);

private:
    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRegistered() override { narrate_("register0: the child gets a key"); }
    void onActive() override;
    void onInactive() override { narrate_("the child is closed"); }

    void onReadable() override;
    void onWritable() override { waitFor(echo_.onWritable(socket())); }
    void waitFor(ch01::Echo::Next next);

    Narrator narrate_;
    ch01::Echo echo_;
    ReadPause untilSent_;
};

}  // namespace eddy::ch04

#pragma once

#include "handlers.hpp"
#include "transport_under_test.hpp"

namespace eddy::testing {

/// The server of one round, and the things that other threads do to it.
class Stage {
public:
    explicit Stage(Books& books);

    const SocketAddress& address() const noexcept { return address_; }

    /// Does one thing at random to a connection or a loop. One thread for each `source`.
    void meddle(std::size_t source, Dice& dice);

    /// Shuts the groups down, in a random order.
    void stop(Dice& dice);

private:
    void initChild(Channel& child);
    void changePipeline(Channel& channel, Dice& dice);
    void endConnection(Channel& channel, Dice& dice);
    void useLoop(Dice& dice);

    Books* books_;
    /// Keeps the port ours after the listener has gone, so that a late client meets nobody else.
    Socket reservation_ = Socket::open(AF_INET);
    SocketAddress address_;
    ChannelGroup connections_;
    DefaultEventExecutorGroup executors_{2, {}, {.events = 8}};
    TestedGroup boss_ = stressedGroup(1);
    TestedGroup workers_ = stressedGroup(2);
};

}  // namespace eddy::testing

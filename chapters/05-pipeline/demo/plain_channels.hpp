#pragma once

#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/server_channel.hpp>

#include "plain_transport.hpp"

namespace eddy::ch05 {

/// This chapter's connection: the final pipeline, on a transport that reads and writes plainly.
class SocketChannel final : public Channel {
public:
    explicit SocketChannel(detail::AcceptedSocket accepted)
        : Channel{std::in_place_type<PlainTransport>, std::move(accepted)} {}
};

class ServerSocketChannel final : public ServerChannel {
public:
    ServerSocketChannel()
        : ServerChannel{std::in_place_type<detail::NioMessageUnsafe>, makeChild<SocketChannel>} {}
};

}  // namespace eddy::ch05

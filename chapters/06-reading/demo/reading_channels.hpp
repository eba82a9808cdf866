#pragma once

#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/nio_stream_transport.hpp>
#include <eddy/server_channel.hpp>

#include "plain_writer.hpp"

namespace eddy::ch06 {

/// This chapter's connection: the final reader, and still chapter 05's plain writer.
class SocketChannel final : public Channel {
public:
    explicit SocketChannel(detail::AcceptedSocket accepted) {
        detail::assembleStream<detail::NioByteUnsafe, ch05::PlainWriter>(*this, head(),
                                                                         std::move(accepted));
    }
};

class ServerSocketChannel final : public ServerChannel {
public:
    ServerSocketChannel() : ServerChannel{make<SocketChannel>} {}
};

}  // namespace eddy::ch06

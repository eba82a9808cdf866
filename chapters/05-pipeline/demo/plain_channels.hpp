#pragma once

#include <eddy/detail/nio_stream_transport.hpp>
#include <eddy/server_channel.hpp>

#include "plain_reader.hpp"
#include "plain_writer.hpp"

namespace eddy::ch05 {

/// This chapter's connection: the final transport and pipeline, with a plain reader and writer.
class SocketChannel final : public Channel {
public:
    explicit SocketChannel(detail::AcceptedSocket accepted) {
        detail::assembleStream<PlainReader, PlainWriter>(*this, head(), std::move(accepted));
    }
};

class ServerSocketChannel final : public ServerChannel {
public:
    ServerSocketChannel() : ServerChannel{make<SocketChannel>} {}
};

}  // namespace eddy::ch05

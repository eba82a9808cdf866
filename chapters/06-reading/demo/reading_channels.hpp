#pragma once

#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/server_channel.hpp>

#include "plain_writer.hpp"

namespace eddy::ch06 {

/// The final way to read, and still chapter 05's plain writer.
class ReadingTransport final : public detail::NioByteUnsafe {
public:
    using NioByteUnsafe::NioByteUnsafe;

    detail::Writer& writer() noexcept override { return writer_; }

private:
    void onWritable() override { writer_.sendFlushed(); }

    ch05::PlainWriter writer_{*this};
};

class SocketChannel final : public Channel {
public:
    explicit SocketChannel(detail::AcceptedSocket accepted)
        : Channel{std::in_place_type<ReadingTransport>, std::move(accepted)} {}
};

class ServerSocketChannel final : public ServerChannel {
public:
    ServerSocketChannel()
        : ServerChannel{std::in_place_type<detail::NioMessageUnsafe>, makeChild<SocketChannel>} {}
};

}  // namespace eddy::ch06

#pragma once

#include <memory>

#include <eddy/channel.hpp>
#include <eddy/detail/nio_transport.hpp>

namespace eddy::detail {

/// The transport of a connection. It leaves the bytes to the channel's reader and writer.
class NioStreamTransport final : public NioTransport {
public:
    NioStreamTransport(TransportListener& listener, ChannelParts& parts)
        : NioTransport{listener, Ops::Read}, parts_{&parts} {}

private:
    void read() override { parts_->reader->read(); }
    void onWritable() override { parts_->writer->onWritable(); }

    ChannelParts* parts_;
};

/// Makes `channel` a connection with the given kinds of reader and writer. `accepted` has no
/// socket if the channel is still to connect.
template <typename ReaderType, typename WriterType>
void assembleStream(Channel& channel, TransportListener& listener, AcceptedSocket accepted) {
    ChannelParts& parts = channel.unsafe();
    auto transport = std::make_unique<NioStreamTransport>(listener, parts);
    if (accepted.socket.isOpen()) {
        transport->adopt(std::move(accepted.socket), accepted.remote);
    }
    parts.reader = std::make_unique<ReaderType>(channel, *transport);
    parts.writer = std::make_unique<WriterType>(channel, *transport);
    parts.transport = std::move(transport);
}

}  // namespace eddy::detail

#pragma once

#include <eddy/detail/nio_transport.hpp>

#include "plain_writer.hpp"

namespace eddy::ch05 {

/// A connection that reads once a pass, into a new buffer of a fixed size. Chapter 06 replaces it.
class PlainTransport final : public detail::NioTransport {
public:
    PlainTransport(detail::TransportOwner& owner, detail::AcceptedSocket accepted)
        : NioTransport{owner, std::move(accepted)} {}

    detail::Writer& writer() noexcept override { return writer_; }

private:
    void onReadable() override;
    void onWritable() override { writer_.sendFlushed(); }

    PlainWriter writer_{*this};
};

}  // namespace eddy::ch05

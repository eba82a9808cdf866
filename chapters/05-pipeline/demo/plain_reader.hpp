#pragma once

#include <eddy/channel.hpp>
#include <eddy/detail/nio_transport.hpp>

namespace eddy::ch05 {

/// One read a pass, into a new buffer of a fixed size. Chapter 06 replaces it.
class PlainReader final : public detail::Reader {
public:
    PlainReader(Channel& channel, detail::NioTransport& transport) noexcept
        : channel_{&channel}, transport_{&transport} {}

    void read() override;

private:
    Channel* channel_;
    detail::NioTransport* transport_;
};

}  // namespace eddy::ch05

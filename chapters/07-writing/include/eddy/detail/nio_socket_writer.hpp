#pragma once

#include <optional>

#include <eddy/detail/channel_outbound_buffer.hpp>
#include <eddy/detail/gather_limit.hpp>
#include <eddy/detail/nio_byte_unsafe.hpp>

namespace eddy::detail {

/// Moves bytes from the outbound buffer to the socket, whenever that has room.
class NioSocketWriter final : public ChannelOutboundBuffer {
public:
    explicit NioSocketWriter(NioByteUnsafe& transport) noexcept
        : ChannelOutboundBuffer{transport}, transport_{&transport} {}

    void flush() override;
    void shutdownOutput(const Promise<void>& promise) override;

    /// Sends until nothing is left, the socket is full, or others should have a turn.
    void sendFlushed();

    TimePoint lastMoved() const noexcept override { return lastMoved_; }

    void serve(OptionRequest& request);

private:
    bool isFlushing() const noexcept override { return inFlush_; }
    // lab: begin state
    void doWrite();
    bool writeOnce();
    std::size_t gatherLimit();
    void continueLater();

    std::optional<GatherLimit> gatherLimit_;
    bool continuationQueued_ = false;
    // lab: end state
    bool inFlush_ = false;
    int spinCount_ = 16;
    NioByteUnsafe* transport_;
    TimePoint lastMoved_ = TimePoint::min();
};

}  // namespace eddy::detail

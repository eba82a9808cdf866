#pragma once

#include <cstdint>
#include <optional>

#include <eddy/channel.hpp>

namespace eddy::ch06 {

/// Holds one connection's input to a rate. Its messages are `ByteBuf`s. The channel's loop only.
class ReadThrottle final : public ChannelHandler {
public:
    /// Both are from 1 to a thousand million, and no read is larger than that.
    ReadThrottle(std::int64_t bytesPerSecond, std::int64_t burst);

    /// The same range. It is in a pipeline.
    void setRate(std::int64_t bytesPerSecond);

    // lab: begin state
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& /*ctx*/) override { pause_.release(); }
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

private:
    void refill();
    void pauseWhileInDebt();

    ChannelHandlerContext* ctx_ = nullptr;
    std::int64_t rate_;
    std::int64_t most_;       // these two are in thousand-millionths of a byte, so that
    std::int64_t allowance_;  // a nanosecond adds a whole number, and nothing is rounded
    TimePoint refilled_;
    ReadPause pause_;
    std::optional<Future<void>> timer_;
    // lab: end state
};

}  // namespace eddy::ch06

#pragma once

#include <optional>
#include <string_view>

#include <eddy/simple_channel_inbound_handler.hpp>

namespace eddy::ch10 {

/// The milliseconds in a line of the form "sleep MS", with its ending. Any other line has none.
std::optional<std::uint64_t> sleepRequest(std::string_view line);

/// Stands for a handler that calls a database or reads a disk. It answers "sleep MS" with "ok",
/// after blocking its thread for that long, and any other line with the line itself.
class Sleeper final : public SimpleChannelInboundHandler<ByteBuf> {
private:
    void channelRead0(ChannelHandlerContext& ctx, ByteBuf&& line) override;
};

}  // namespace eddy::ch10

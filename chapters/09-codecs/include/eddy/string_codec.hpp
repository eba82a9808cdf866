#pragma once

#include <string>

#include <eddy/message_to_byte_encoder.hpp>
#include <eddy/simple_channel_inbound_handler.hpp>

namespace eddy {

/// Turns each inbound ByteBuf into a std::string with the same bytes. It finds no boundaries, so
/// put a frame decoder before it. It is sharable.
class StringDecoder final : public SimpleChannelInboundHandler<ByteBuf> {
public:
    bool isSharable() const noexcept override { return true; }

private:
    void channelRead0(ChannelHandlerContext& ctx, ByteBuf&& frame) override {
        ctx.fireChannelRead(frame.toString());
    }
};

/// Turns each outbound std::string into a ByteBuf with the same bytes. It is sharable.
class StringEncoder final : public MessageToByteEncoder<std::string> {
public:
    bool isSharable() const noexcept override { return true; }

private:
    void encode(ChannelHandlerContext& /*ctx*/, const std::string& text, ByteBuf& out) override {
        out.writeBytes(text);
    }
};

}  // namespace eddy

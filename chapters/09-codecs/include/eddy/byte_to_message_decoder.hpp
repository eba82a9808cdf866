#pragma once

#include <vector>

#include <eddy/byte_buf.hpp>
#include <eddy/channel_handler.hpp>
#include <eddy/channel_handler_context.hpp>
#include <eddy/codec_exceptions.hpp>

namespace eddy {

/// Turns a stream of bytes into messages, however the stream was cut into reads. It keeps the
/// bytes that do not make a whole message yet; a subclass says what one message looks like.
/// Messages that are not a ByteBuf pass through. If it is removed, it passes on what it has kept.
///
/// An override of one of the callbacks below must call this class's version.
class ByteToMessageDecoder : public ChannelHandler {
public:
    bool isSharable() const noexcept final { return false; }

    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelInactive(ChannelHandlerContext& ctx) override;

protected:
    /// If `in` starts with a whole message, takes its bytes and adds it to `out`. If not, takes
    /// nothing. It is called again for as long as it takes bytes and some are left.
    ///
    /// What it throws goes to `exceptionCaught` as a DecoderException. To carry on after bad input,
    /// skip it before throwing. It must set a limit of its own on how much it waits for.
    virtual void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) = 0;

    /// Called once at the end of the input, with whatever is left.
    virtual void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out);

private:
    // lab: begin state
    using Step = void (ByteToMessageDecoder::*)(ChannelHandlerContext&, ByteBuf&,
                                                std::vector<Message>&);

    void callDecode(ChannelHandlerContext& ctx);
    bool runStep(ChannelHandlerContext& ctx, Step step);
    void onEndOfInput(ChannelHandlerContext& ctx);
    void passOnLeftovers(ChannelHandlerContext& ctx);

    ByteBuf cumulation_;
    std::vector<Message> out_;
    bool decoding_ = false;
    bool removed_ = false;
    bool inputEnded_ = false;
    bool decodedThisPass_ = false;
    bool firedThisPass_ = false;
    // lab: end state
};

}  // namespace eddy

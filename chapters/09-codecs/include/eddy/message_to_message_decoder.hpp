#pragma once

#include <vector>

#include <eddy/detail/codec_support.hpp>
#include <eddy/simple_channel_inbound_handler.hpp>

namespace eddy {

/// Turns each inbound `T` into any number of other messages. Other messages pass through.
template <typename T>
class MessageToMessageDecoder : public SimpleChannelInboundHandler<T> {
public:
    /// With autoRead off, it asks for more if it made nothing of what it was given. An override
    /// must call this version.
    void channelReadComplete(ChannelHandlerContext& ctx) override {
        detail::readIfNothingDecoded(ctx);
        ctx.fireChannelReadComplete();
    }

protected:
    /// If it throws, what it has added so far is passed on, and then a DecoderException.
    virtual void decode(ChannelHandlerContext& ctx, T&& value, std::vector<Message>& out) = 0;

private:
    void channelRead0(ChannelHandlerContext& ctx, T&& value) final {
        std::vector<Message> out;
        const std::exception_ptr error =
            detail::catchAs<DecoderException>(ctx, [&] { decode(ctx, std::move(value), out); });
        const bool madeSome = !out.empty();
        detail::fireEach(ctx, out);
        detail::noteDecoded(ctx, madeSome);
        detail::rethrowIfAny(error);
    }
};

}  // namespace eddy

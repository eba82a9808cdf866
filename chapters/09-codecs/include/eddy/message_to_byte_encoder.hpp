#pragma once

#include <eddy/detail/codec_support.hpp>

namespace eddy {

/// Turns each outbound `T` into one ByteBuf. Other messages pass through.
template <typename T>
class MessageToByteEncoder : public ChannelHandler {
public:
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        if (!message.is<T>()) {
            ctx.write(std::move(message), promise);
            return;
        }
        ByteBuf out = ctx.alloc().buffer(0);
        detail::rethrowIfAny(
            detail::catchAs<EncoderException>(ctx, [&] { encode(ctx, message.as<T>(), out); }));
        ctx.write(std::move(out), promise);
    }

protected:
    /// Appends `value`'s bytes to `out`, which grows as needed. If it throws, nothing is written
    /// and the write fails with an EncoderException.
    virtual void encode(ChannelHandlerContext& ctx, const T& value, ByteBuf& out) = 0;
};

}  // namespace eddy

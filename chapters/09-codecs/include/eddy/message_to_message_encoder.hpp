#pragma once

#include <vector>

#include <eddy/detail/codec_support.hpp>

namespace eddy {

/// Turns each outbound `T` into one or more other messages. Other messages pass through.
/// They are still one write: nothing comes between them, and it succeeds only if all of them do.
template <typename T>
class MessageToMessageEncoder : public ChannelHandler {
public:
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        if (!message.is<T>()) {
            ctx.write(std::move(message), promise);
            return;
        }
        std::vector<Message> out;
        detail::rethrowIfAny(detail::catchAs<EncoderException>(
            ctx, [&] { encode(ctx, std::move(message.as<T>()), out); }));
        if (out.empty()) {
            throw EncoderException{ctx.name() + " must make at least one message"};
        }
        detail::writeAsOne(ctx, out, promise);
    }

protected:
    /// If it throws, nothing is written and the write fails with an EncoderException.
    virtual void encode(ChannelHandlerContext& ctx, T&& value, std::vector<Message>& out) = 0;
};

}  // namespace eddy

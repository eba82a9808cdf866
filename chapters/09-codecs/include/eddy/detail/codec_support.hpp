#pragma once

#include <exception>
#include <vector>

#include <eddy/channel_handler_context.hpp>
#include <eddy/codec_exceptions.hpp>

namespace eddy::detail {

/// Runs a codec's own code, and returns what it throws as a `Wrapper`, or null.
template <typename Wrapper, typename Code>
std::exception_ptr catchAs(const ChannelHandlerContext& ctx, Code code) {
    try {
        code();
        return nullptr;
    } catch (const Wrapper&) {
        return std::current_exception();
    } catch (...) {
        const std::exception_ptr cause = std::current_exception();
        return std::make_exception_ptr(Wrapper{ctx.name() + " threw " + describe(cause), cause});
    }
}

void rethrowIfAny(const std::exception_ptr& error);

/// Fires each message in turn, and leaves `messages` empty.
void fireEach(ChannelHandlerContext& ctx, std::vector<Message>& messages);

/// What a MessageToMessageDecoder remembers of a pass. It may be sharable, so it keeps that in its
/// context, and only while autoRead is off.
void noteDecoded(ChannelHandlerContext& ctx, bool madeSome);
void readIfNothingDecoded(ChannelHandlerContext& ctx);

/// Writes each part. `promise` gets the first failure, or else succeeds with the last part. A
/// failure that leaves the peer with only some of the parts resets the connection.
void writeAsOne(ChannelHandlerContext& ctx, std::vector<Message>& parts,
                const ChannelPromise& promise);

/// These throw std::invalid_argument for a value that no decoder can work with.
std::size_t checkedMaxFrameLength(std::size_t maximum);
void requireLengthFieldWidth(std::size_t width);

}  // namespace eddy::detail

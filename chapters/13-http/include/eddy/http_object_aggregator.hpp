#pragma once

#include <optional>

#include <eddy/channel_handler_context.hpp>
#include <eddy/http_messages.hpp>

namespace eddy {

/// Joins a head, its contents and its end into one FullHttpRequest or FullHttpResponse. One that
/// was chunked gets a Content-Length in place of its Transfer-Encoding. Other messages pass
/// through.
///
/// A request whose body is longer than `maxContentLength` is answered with 413 as soon as that
/// shows, and later handlers get an HttpException as a user event. Such a response goes to
/// `exceptionCaught` as a TooLongFrameException, and the channel closes.
class HttpObjectAggregator final : public ChannelHandler {
public:
    /// Throws std::invalid_argument unless it is from 1 byte to 1 GiB.
    explicit HttpObjectAggregator(std::size_t maxContentLength);

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;

private:
    void beginRequest(ChannelHandlerContext& ctx, HttpRequest&& head);
    void add(ChannelHandlerContext& ctx, ByteBuf&& bytes);
    void finish(ChannelHandlerContext& ctx, HttpHeaders&& trailers);
    void refuseRequest(ChannelHandlerContext& ctx) const;

    std::size_t maxContentLength_;
    std::optional<Message> whole_;  // nothing between messages, and for one that was too long
};

}  // namespace eddy

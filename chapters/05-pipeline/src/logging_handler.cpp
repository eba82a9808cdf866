#include <eddy/channel.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/logging_handler.hpp>

namespace eddy {

void LoggingHandler::log(ChannelHandlerContext& ctx, std::string_view callback,
                         const std::string& detail) {
    detail::log(level_, "channel " + std::to_string(ctx.channel().id()) + " " + ctx.name() + " " +
                            std::string{callback} + (detail.empty() ? "" : " " + detail));
}

void LoggingHandler::handlerAdded(ChannelHandlerContext& ctx) {
    log(ctx, "handlerAdded", {});
}

void LoggingHandler::handlerRemoved(ChannelHandlerContext& ctx) {
    log(ctx, "handlerRemoved", {});
}

void LoggingHandler::channelRegistered(ChannelHandlerContext& ctx) {
    log(ctx, "channelRegistered", {});
    ctx.fireChannelRegistered();
}

void LoggingHandler::channelActive(ChannelHandlerContext& ctx) {
    log(ctx, "channelActive", {});
    ctx.fireChannelActive();
}

void LoggingHandler::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    log(ctx, "channelRead", detail::summarize(message));
    ctx.fireChannelRead(std::move(message));
}

void LoggingHandler::channelReadComplete(ChannelHandlerContext& ctx) {
    log(ctx, "channelReadComplete", {});
    ctx.fireChannelReadComplete();
}

void LoggingHandler::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    log(ctx, "userEventTriggered", detail::summarize(event));
    ctx.fireUserEventTriggered(std::move(event));
}

void LoggingHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    log(ctx, "channelWritabilityChanged",
        ctx.channel().isWritable() ? "writable=true" : "writable=false");
    ctx.fireChannelWritabilityChanged();
}

void LoggingHandler::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    log(ctx, "exceptionCaught", describe(cause));
    ctx.fireExceptionCaught(cause);
}

void LoggingHandler::channelInactive(ChannelHandlerContext& ctx) {
    log(ctx, "channelInactive", {});
    ctx.fireChannelInactive();
}

void LoggingHandler::channelUnregistered(ChannelHandlerContext& ctx) {
    log(ctx, "channelUnregistered", {});
    ctx.fireChannelUnregistered();
}

void LoggingHandler::bind(ChannelHandlerContext& ctx, const SocketAddress& local,
                          const ChannelPromise& promise) {
    log(ctx, "bind", local.toString());
    ctx.bind(local, promise);
}

void LoggingHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                             const ChannelPromise& promise) {
    log(ctx, "connect", remote.toString());
    ctx.connect(remote, promise);
}

void LoggingHandler::read(ChannelHandlerContext& ctx) {
    log(ctx, "read", {});
    ctx.read();
}

void LoggingHandler::write(ChannelHandlerContext& ctx, Message&& message,
                           const ChannelPromise& promise) {
    log(ctx, "write", detail::summarize(message));
    ctx.write(std::move(message), promise);
}

void LoggingHandler::flush(ChannelHandlerContext& ctx) {
    log(ctx, "flush", {});
    ctx.flush();
}

void LoggingHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    log(ctx, "close", {});
    ctx.close(promise);
}

}  // namespace eddy

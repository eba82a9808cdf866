#include <eddy/channel_handler.hpp>
#include <eddy/channel_handler_context.hpp>

namespace eddy {

void ChannelHandler::channelRegistered(ChannelHandlerContext& ctx) {
    ctx.fireChannelRegistered();
}

void ChannelHandler::channelActive(ChannelHandlerContext& ctx) {
    ctx.fireChannelActive();
}

void ChannelHandler::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    ctx.fireChannelRead(std::move(message));
}

void ChannelHandler::channelReadComplete(ChannelHandlerContext& ctx) {
    ctx.fireChannelReadComplete();
}

void ChannelHandler::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    ctx.fireUserEventTriggered(std::move(event));
}

void ChannelHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    ctx.fireChannelWritabilityChanged();
}

void ChannelHandler::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    ctx.fireExceptionCaught(cause);
}

void ChannelHandler::channelInactive(ChannelHandlerContext& ctx) {
    ctx.fireChannelInactive();
}

void ChannelHandler::channelUnregistered(ChannelHandlerContext& ctx) {
    ctx.fireChannelUnregistered();
}

void ChannelHandler::bind(ChannelHandlerContext& ctx, const SocketAddress& local,
                          const ChannelPromise& promise) {
    ctx.bind(local, promise);
}

void ChannelHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                             const ChannelPromise& promise) {
    ctx.connect(remote, promise);
}

void ChannelHandler::read(ChannelHandlerContext& ctx) {
    ctx.read();
}

void ChannelHandler::write(ChannelHandlerContext& ctx, Message&& message,
                           const ChannelPromise& promise) {
    ctx.write(std::move(message), promise);
}

void ChannelHandler::flush(ChannelHandlerContext& ctx) {
    ctx.flush();
}

void ChannelHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    ctx.close(promise);
}

}  // namespace eddy

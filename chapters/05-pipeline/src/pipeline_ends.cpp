#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/pipeline_ends.hpp>

namespace eddy::detail {

std::shared_ptr<void> Head::keepAlive() {
    return channel_->shared_from_this();
}

bool Head::isAutoRead() const noexcept {
    return channel_->isAutoRead();
}

void Head::onRegistering() {
    channel_->pipeline().addPendingHandlers();
}

void Head::onRegistered() {
    channel_->pipeline().fireChannelRegistered();
}

void Head::onActive() {
    channel_->pipeline().fireChannelActive();
    readIfAutoRead();
}

void Head::onRead(Message&& message) {
    channel_->pipeline().fireChannelRead(std::move(message));
}

void Head::onReadComplete() {
    channel_->pipeline().fireChannelReadComplete();
    readIfAutoRead();
}

void Head::readIfAutoRead() {
    if (channel_->isAutoRead()) {
        channel_->read();  // from the tail, so that every outbound handler has its say
    }
}

void Head::onError(const std::exception_ptr& cause) {
    channel_->pipeline().fireExceptionCaught(cause);
}

void Head::onClosed(const std::exception_ptr& cause) {
    channel_->unsafe().writer->failAll(cause ? cause
                                             : std::make_exception_ptr(ClosedChannelException{}));
}

void Head::onInactive() {
    channel_->pipeline().fireChannelInactive();
}

void Head::onUnregistered() {
    channel_->pipeline().fireChannelUnregistered();
    channel_->pipeline().destroy();
}

void Head::bind(ChannelHandlerContext& /*ctx*/, const SocketAddress& local,
                const ChannelPromise& promise) {
    channel_->unsafe().transport->bind(local, promise);
}

void Head::connect(ChannelHandlerContext& /*ctx*/, const SocketAddress& remote,
                   const ChannelPromise& promise) {
    if (channel_->unsafe().connect == nullptr) {
        throw UnsupportedOperationException{"only a channel made by a Bootstrap can connect"};
    }
    channel_->unsafe().connect(*channel_, remote, promise);
}

void Head::read(ChannelHandlerContext& /*ctx*/) {
    channel_->unsafe().transport->beginRead();
}

void Head::write(ChannelHandlerContext& /*ctx*/, Message&& message, const ChannelPromise& promise) {
    if (channel_->isOpen()) {
        channel_->unsafe().writer->write(std::move(message), promise);
    } else {
        failOperation(*channel_, promise, std::make_exception_ptr(ClosedChannelException{}));
    }
}

void Head::flush(ChannelHandlerContext& /*ctx*/) {
    if (channel_->isActive()) {
        channel_->unsafe().writer->flush();
    } else if (channel_->isOpen()) {
        channel_->unsafe().writer->failAll(std::make_exception_ptr(
            std::system_error{std::make_error_code(std::errc::not_connected), "flush"}));
    }
}

void Head::close(ChannelHandlerContext& /*ctx*/, const ChannelPromise& promise) {
    channel_->unsafe().transport->close(promise);
}

void Tail::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    ctx.channel().onUnhandledMessage(std::move(message));
}

void Tail::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    ctx.channel().onUnhandledException(cause);
}

}  // namespace eddy::detail

#pragma once

#include <exception>

#include <eddy/message.hpp>

namespace eddy {

class ChannelHandlerContext;

/// Sends inbound events towards the tail: a context from the handler after its own, a pipeline
/// from its first handler. Any thread; a call from outside the channel's loop is queued there.
class ChannelInboundInvoker {
public:
    ChannelInboundInvoker(const ChannelInboundInvoker&) = delete;
    ChannelInboundInvoker& operator=(const ChannelInboundInvoker&) = delete;

    void fireChannelRegistered();
    void fireChannelActive();
    void fireChannelRead(Message&& message);
    void fireChannelReadComplete();
    void fireUserEventTriggered(Message&& event);
    void fireChannelWritabilityChanged();
    void fireExceptionCaught(const std::exception_ptr& cause);
    void fireChannelInactive();
    void fireChannelUnregistered();

protected:
    explicit ChannelInboundInvoker(ChannelHandlerContext* origin) noexcept : origin_{origin} {}
    ~ChannelInboundInvoker() = default;

private:
    ChannelHandlerContext* origin_;
};

}  // namespace eddy

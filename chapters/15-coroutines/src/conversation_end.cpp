#include <stdexcept>

#include <eddy/detail/conversation_end.hpp>
#include <eddy/graceful_close.hpp>
#include <eddy/read_options.hpp>

namespace eddy::detail {
namespace {

void requireOwnLoop(const Channel& channel) {
    if (!channel.inEventLoop()) {
        throw std::logic_error{"a Conversation can be awaited only on its channel's loop"};
    }
}

}  // namespace

void ConversationEnd::handlerAdded(ChannelHandlerContext& ctx) {
    // Not `setOption`, which would throw for a channel that has no input to end.
    OptionRequest allow{option::kAllowHalfClosure, true};
    ctx.channel().unsafe().serve(allow);
    outlet.emplace(ctx);
    inlet.emplace(ctx);
    if (ctx.channel().unsafe().isInputShutdown()) {
        endInput(true);
    }
}

void ConversationEnd::channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) {
    outlet->beginRead();
    inlet->add(std::move(message));
    outlet->endRead();
}

void ConversationEnd::channelReadComplete(ChannelHandlerContext& /*ctx*/) {
    outlet->readComplete();
}

void ConversationEnd::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (event.is<ChannelInputShutdownEvent>() || event.is<DrainEvent>()) {
        endInput(!event.is<DrainEvent>());
    }
    ctx.fireUserEventTriggered(std::move(event));
}

void ConversationEnd::endInput(bool byPeer) {
    endedByPeer_ = endedByPeer_.value_or(byPeer);  // the first end counts
    inlet->end(Inlet::End::Clean);
}

void ConversationEnd::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    outlet->wakeWriters();
    ctx.fireChannelWritabilityChanged();
}

void ConversationEnd::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    if (abandoned_) {
        ctx.fireExceptionCaught(cause);
    } else if (!outlet->claim(cause)) {
        inlet->addError(cause);
    }
}

void ConversationEnd::channelInactive(ChannelHandlerContext& ctx) {
    inlet->end(Inlet::End::Cut);
    outlet->wakeWriters();
    ctx.fireChannelInactive();
}

void ConversationEnd::handlerRemoved(ChannelHandlerContext& /*ctx*/) {
    inlet->end(Inlet::End::Cut);  // a channel that never connected has no channelInactive
    outlet->end();
}

void ConversationEnd::abandon() {
    if (!std::exchange(abandoned_, true)) {
        outlet->end();
        inlet->abandon();
    }
}

bool ReadWait::await_ready() const {
    requireOwnLoop(*channel_);
    return inlet_->isReady();
}

void ReadWait::await_suspend(std::coroutine_handle<> /*suspended*/) {
    waiting_ = true;
    inlet_->wait(*Fiber::current());
}

std::optional<Message> ReadWait::take() {
    stopWaiting();
    return inlet_->take();
}

void ReadWait::stopWaiting() {
    if (std::exchange(waiting_, false)) {
        inlet_->stopWaiting();
    }
}

void ReadWait::throwEndOfInput() {
    throw ClosedChannelException{"the input ended where a message was expected"};
}

bool WriteAwaiter::await_ready() const {
    requireOwnLoop(*channel_);
    return outlet_->isReady();
}

void WriteAwaiter::await_suspend(std::coroutine_handle<> /*suspended*/) {
    waiting_ = Fiber::current();
    outlet_->wait(*waiting_);
}

void WriteAwaiter::await_resume() {
    stopWaiting();
    outlet_->write(std::move(message_));
}

void WriteAwaiter::stopWaiting() {
    if (waiting_ != nullptr) {
        outlet_->stopWaiting(*std::exchange(waiting_, nullptr));
    }
}

}  // namespace eddy::detail

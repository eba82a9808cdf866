#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <eddy/conversation.hpp>

namespace eddy {

/// Runs one coroutine for its channel, from when that is active. Add it behind the codecs, on the
/// loop. Handlers behind it get every event but those of reading: the messages, their
/// `channelReadComplete`, and the errors that a read would throw.
///
/// - If the coroutine returns, all that it wrote is sent, however long the peer takes, and then
///   the conversation is closed.
/// - If it throws, the connection is reset, and the exception goes to the next `exceptionCaught`.
/// - If the channel closes, a read or a write that is waiting throws. A coroutine that then still
///   waits for something is destroyed. So is one whose handler is removed, which resets the
///   connection, and one whose loop shuts down.
class CoroutineHandler final : public ChannelHandler,
                               public std::enable_shared_from_this<CoroutineHandler> {
public:
    using Function = std::function<Coroutine<>(Conversation&)>;

    /// The function and the conversation outlive the coroutine, so a lambda may have captures.
    /// Throws std::invalid_argument if it is empty. Any thread.
    explicit CoroutineHandler(Function function);

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void channelActive(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;

private:
    Coroutine<> converse();
    void start();
    void finish(ChannelHandlerContext& ctx, detail::Fiber::End end);

    Function function_;
    std::optional<Conversation> conversation_;
    detail::CoroutineResult<void> result_;
    std::optional<detail::Fiber> fiber_;  // last, so that its frames go before what they refer to
    bool started_ = false;
};

}  // namespace eddy

#pragma once

#include <memory>

#include <eddy/idle_state_handler.hpp>

namespace eddy {

class ReadTimeoutException : public TimeoutException {
public:
    ReadTimeoutException() : TimeoutException{"nothing was read in time"} {}
};

class WriteTimeoutException : public TimeoutException {
public:
    WriteTimeoutException() : TimeoutException{"a write did not complete in time"} {}
};

/// When nothing has been read for `timeout`, fires a ReadTimeoutException and closes the channel.
/// Zero turns it off.
class ReadTimeoutHandler final : public IdleStateHandler {
public:
    explicit ReadTimeoutHandler(Delay timeout) : IdleStateHandler{{.reader = timeout}} {}

private:
    void channelIdle(ChannelHandlerContext& ctx, IdleStateEvent event) override;
};

/// When a write has not completed `timeout` after it passed this handler, fires a
/// WriteTimeoutException and closes the channel. Zero turns it off.
class WriteTimeoutHandler final : public ChannelHandler {
public:
    explicit WriteTimeoutHandler(Delay timeout) : timeout_{timeout} {}

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;

private:
    Delay timeout_;
    std::shared_ptr<bool> watching_ = std::make_shared<bool>(true);  // shared with the timers
};

}  // namespace eddy

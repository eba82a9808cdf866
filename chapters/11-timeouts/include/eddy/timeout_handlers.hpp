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

/// Closes a peer that has gone quiet: it has sent nothing for `timeout`, and has not been working
/// through a backlog of our output either. It fires a ReadTimeoutException first. Zero turns it
/// off.
///
/// So it ends both a silent peer and one that has stopped reading. It leaves alone one that waits
/// for us: for a reply that is owed, or to read what it has sent. It looks once each `timeout`, so
/// after a download or such a wait, the peer may get up to twice that.
class ReadTimeoutHandler final : public IdleStateHandler {
public:
    explicit ReadTimeoutHandler(Delay timeout)
        : IdleStateHandler{{.reader = timeout}}, timeout_{timeout} {}

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    void channelIdle(ChannelHandlerContext& ctx, IdleStateEvent event) override;

    Delay timeout_;
    bool hadReason_ = false;
};

/// When a write has not completed `timeout` after it passed this handler, fires a
/// WriteTimeoutException and closes the channel. Zero turns it off.
///
/// It is a deadline for each write, which a healthy but slow reader of a large one will miss.
class WriteTimeoutHandler final : public ChannelHandler {
public:
    explicit WriteTimeoutHandler(Delay timeout) : timeout_{timeout} {}

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    Delay timeout_;
};

}  // namespace eddy

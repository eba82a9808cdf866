#pragma once

#include <list>
#include <memory>

#include <eddy/channel_handler_context.hpp>
#include <eddy/read_pause.hpp>

namespace eddy {

/// Bounds what a peer's requests can make us hold. It pauses reading while the channel is
/// unwritable, as PauseWhileUnwritable does. But one read can bring thousands of requests, so it
/// also keeps back those that have been decoded already, and lets them go one at a time as there is
/// room.
///
/// It does that during any pause: an executor's backlog, or a `pauseReading` of your own.
/// Put it behind the decoders, on the loop.
///
/// A decoder's errors and user events keep their place among the requests, except IdleStateEvents.
/// If it is removed or the channel closes, it passes on all that it has.
class HoldWhileUnwritable final : public ChannelHandler,
                                  public std::enable_shared_from_this<HoldWhileUnwritable> {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void channelInactive(ChannelHandlerContext& ctx) override;

private:
    enum class Kind : std::uint8_t { Request, Event, Error };

    struct Held {
        Kind kind;
        Message message;
    };

    void passOrHold(ChannelHandlerContext& ctx, Kind kind, Message&& message);
    void pass(ChannelHandlerContext& ctx, Kind kind, Message&& message);
    void releaseWhenResumed(ChannelHandlerContext& ctx);
    void release(ChannelHandlerContext& ctx);

    std::list<Held> held_;  // unlike a deque, it takes no memory while it is empty
    ReadPause pause_;
    bool passedSome_ = false;
    bool removed_ = false;
};

}  // namespace eddy

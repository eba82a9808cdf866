#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include <eddy/channel_handler.hpp>
#include <eddy/clock.hpp>

namespace eddy {

enum class IdleState : std::uint8_t { ReaderIdle, WriterIdle, AllIdle };

/// The user event for a channel that has been idle. It comes again each period; `first` is true
/// once for each idle spell.
struct IdleStateEvent {
    IdleState state;
    bool first;
};

/// How long a channel may go without reading, without writing, and without either. Zero turns that
/// timer off, and anything else counts as at least 1 ms.
struct IdleTimes {
    Delay reader = Duration::zero();
    Delay writer = Duration::zero();
    Delay all = Duration::zero();

    /// A write counts when it completes. With this, so does every part of it that the peer takes,
    /// so that a slow download is not mistaken for a dead one.
    bool observeOutput = false;
};

/// Fires an IdleStateEvent when its channel has been idle. It closes nothing.
/// A channel that is not reading, because of a pause or autoRead, is reader-idle too.
///
/// An override of one of the callbacks below must call this class's version.
class IdleStateHandler : public ChannelHandler {
public:
    explicit IdleStateHandler(const IdleTimes& times);

    bool isSharable() const noexcept final { return false; }

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void channelActive(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

protected:
    /// Passes `event` on as a user event.
    virtual void channelIdle(ChannelHandlerContext& ctx, IdleStateEvent event);

    /// Counts this moment as a read.
    void restartReaderTime(ChannelHandlerContext& ctx);

private:
    // lab: begin state
    struct Watch {
        IdleState state;
        Delay period;
        TimePoint lastReported = TimePoint::min();
    };

    void start(ChannelHandlerContext& ctx);
    void arm(ChannelHandlerContext& ctx, Watch& watch, Delay delay);
    void check(ChannelHandlerContext& ctx, Watch& watch);
    TimePoint lastActivity(ChannelHandlerContext& ctx, IdleState state) const;

    std::array<Watch, 3> watches_;
    TimePoint lastRead_;
    // Shared with the listeners of writes, which may outlive this handler or run on another thread.
    std::shared_ptr<std::atomic<TimePoint>> lastWrite_ = std::make_shared<std::atomic<TimePoint>>();
    bool watchesWrites_;
    bool observeOutput_;
    bool started_ = false;
    bool reading_ = false;
    // lab: end state
};

}  // namespace eddy

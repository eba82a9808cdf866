#pragma once

#include <deque>
#include <functional>
#include <memory>

#include <eddy/channel.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy::ch10 {

/// Works on several of one connection's messages at once, and passes the results on in order.
/// It belongs on the loop, and stays until its channel has closed.
class FanOut final : public ChannelHandler {
public:
    /// It may block, and may run on several threads at once.
    using Work = std::function<Message(Message&&)>;
    /// Says where the next piece of work is to run. The channel's loop only.
    using Chooser = std::function<EventExecutor&()>;

    FanOut(Work work, Chooser nextExecutor, std::size_t window);

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

    // lab: begin state
    void channelReadComplete(ChannelHandlerContext& /*ctx*/) override {}
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void handlerRemoved(ChannelHandlerContext& /*ctx*/) override { owed_.release(); }

private:
    /// Between its start and `isDone`, an executor has the message and the error.
    struct Slot {
        Message message;
        std::exception_ptr error;
        bool isEvent = false;
        bool isDone = false;
    };

    void advance(ChannelHandlerContext& ctx);
    bool passOnWhatIsDone(ChannelHandlerContext& ctx);
    void start(ChannelHandlerContext& ctx, const std::shared_ptr<Slot>& slot);

    std::shared_ptr<const Work> work_;
    Chooser nextExecutor_;
    std::size_t window_;
    std::deque<std::shared_ptr<Slot>> waiting_;
    std::deque<std::shared_ptr<Slot>> started_;
    std::size_t inWindow_ = 0;
    bool advancing_ = false;
    ReadPause pause_;
    OwedReply owed_;
    // lab: end state
};

}  // namespace eddy::ch10

#include "line_service.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/line_based_frame_decoder.hpp>
#include <eddy/pause_while_unwritable.hpp>
#include <eddy/read_options.hpp>

#include "sleeper.hpp"

namespace eddy::ch10 {
namespace {

/// Channels share executors, so whatever goes to one may wait behind a stranger's sleep. This sends
/// there only what must go: a sleep, and whatever has to stay behind one. It answers the rest
/// itself.
class FastPath final : public SimpleChannelInboundHandler<ByteBuf> {
public:
    void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

    void write(ChannelHandlerContext& ctx, Message&& reply,
               const ChannelPromise& promise) override {
        --unanswered_;
        ctx.write(std::move(reply), promise);
        closeIfDone(ctx);
    }

    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        if (event.is<ChannelInputShutdownEvent>()) {
            inputEnded_ = true;
            closeIfDone(ctx);
        } else {
            ctx.fireUserEventTriggered(std::move(event));
        }
    }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        if (holds<TooLongFrameException>(cause)) {
            channelRead0(ctx, ByteBuf::copyOf("error: the longest line is " +
                                              std::to_string(kMaxServiceLine) + " bytes\n"));
        } else {
            ctx.close();  // from here, so that it does not queue behind the sleeps
        }
    }

private:
    void channelRead0(ChannelHandlerContext& ctx, ByteBuf&& line) override {
        if (unanswered_ == 0 && !sleepRequest(line.view())) {
            ctx.write(std::move(line));
        } else {
            ++unanswered_;
            ctx.fireChannelRead(std::move(line));
        }
    }

    void closeIfDone(ChannelHandlerContext& ctx) const {
        if (inputEnded_ && unanswered_ == 0) {
            closeAfterFlush(ctx.channel());
        }
    }

    std::size_t unanswered_ = 0;
    bool inputEnded_ = false;
};

}  // namespace

void addLineService(Channel& child, DefaultEventExecutorGroup& blocking) {
    // A pause stops the next read, but each line of this one is still queued. So keep reads small.
    child.setOption(option::kRcvBufAllocator,
                    RecvByteBufAllocator::adaptive(64, 512, 1024).withMaxMessagesPerRead(16));
    child.setOption(option::kAllowHalfClosure, true);
    child.pipeline()
        .addLast<PauseWhileUnwritable>()
        .addLast<LineBasedFrameDecoder>(kMaxServiceLine, LineOptions{.stripDelimiter = false})
        .addLast<FastPath>()
        .addLast(blocking, std::make_shared<Sleeper>());
}

}  // namespace eddy::ch10

#include "chat_member.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/line_based_frame_decoder.hpp>
#include <eddy/read_options.hpp>
#include <eddy/write_options.hpp>

#include "basic_handlers.hpp"

namespace eddy::ch09 {

void addChat(Channel& child, ChatRoom& room, Delay patience) {
    // What one pass reads is written to every member, so each pass is one modest read.
    child.setOption(option::kRcvBufAllocator, RecvByteBufAllocator::adaptive(64, 1024, 8192));
    child.setOption(option::kWriteBufferWaterMark, {.low = 8192, .high = 16384});
    child.pipeline()
        .addLast<LineBasedFrameDecoder>(kMaxChatLine, LineOptions{.stripDelimiter = false})
        .addLast<ChatMember>(room, patience)
        .addLast<CloseAfterLastReply>()
        .addLast<ch05::CloseOnError>();
}

void ChatMember::channelActive(ChannelHandlerContext& ctx) {
    room_->join(ctx.channel());
    ctx.fireChannelActive();
}

void ChatMember::channelRead0(ChannelHandlerContext& /*ctx*/, ByteBuf&& line) {
    unsaid_.writeBytes(line.view());
}

void ChatMember::channelReadComplete(ChannelHandlerContext& ctx) {
    speak(ctx);
}

void ChatMember::speak(ChannelHandlerContext& ctx) {
    if (!unsaid_.isReadable()) {
        return;
    }
    const auto retry = [this, handle = ctx.handle()] {
        detail::invokeLater(handle->executor(), [this, handle] {
            if (handle->channel().isOpen()) {  // and so this handler is still there
                speak(*handle);
            }
        });
    };
    if (room_->trySay(ctx.channel(), unsaid_, retry)) {
        unsaid_ = {};
        untilSaid_.release();
    } else {
        untilSaid_ = ctx.channel().pauseReading();
    }
}

void ChatMember::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    if (ctx.channel().isWritable()) {
        cancelEviction();
        room_->wakeSpeakers();
    } else if (!eviction_) {
        eviction_ = ctx.schedule([&ctx] { ctx.close(); }, patience_);
    }
}

void ChatMember::cancelEviction() {
    if (const auto timer = std::exchange(eviction_, std::nullopt)) {
        timer->cancel();
    }
}

void ChatMember::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    if (!holds<TooLongFrameException>(cause)) {
        ctx.fireExceptionCaught(cause);
    }
}

void ChatMember::channelInactive(ChannelHandlerContext& ctx) {
    if (unsaid_.isReadable()) {
        room_->say(ctx.channel(), std::exchange(unsaid_, {}));  // its last words cannot wait
    }
    room_->leave(ctx.channel());
    ctx.fireChannelInactive();
}

}  // namespace eddy::ch09

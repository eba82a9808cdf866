#include "session.hpp"

#include <eddy/channel.hpp>
#include <eddy/graceful_close.hpp>

namespace eddy::ch12 {
namespace {

constexpr std::chrono::seconds kTimeToLeave{30};
constexpr std::size_t kWordsWorthKeeping = 64;

}  // namespace

void Session::handlerAdded(ChannelHandlerContext& ctx) {
    client_.id = ctx.channel().id();
    replies_.useAllocator(ctx.alloc());
}

void Session::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    if (client_.quitting || !ctx.channel().isOpen()) {  // a close lets go of all that was held
        return;
    }
    answer(message);
    if (replies_.size() >= kBatchBytes) {
        writeReplies(ctx);
    }
    if (client_.quitting) {
        closeGracefully(ctx.channel(), kTimeToLeave);  // a plain close could lose the last reply
    }
}

void Session::channelReadComplete(ChannelHandlerContext& ctx) {
    writeReplies(ctx);
    ctx.flush();
}

void Session::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    writeReplies(ctx);  // the end of the input, or a drain, takes every reply to have been written
    ctx.fireUserEventTriggered(std::move(event));
}

void Session::answer(const Message& message) {
    if (!message.is<Request>()) {
        replies_.error(std::string{"ERR Protocol error: "} + message.as<ProtocolError>().what());
        client_.quitting = true;
        return;
    }
    message.as<Request>().unpack(words_);
    if (!words_.empty()) {
        store_->withKeys([this](Keyspace& keys) { runCommand(words_, keys, client_, replies_); });
    }
    if (words_.size() > kWordsWorthKeeping) {
        words_ = std::vector<std::string_view>{};
    }
}

void Session::writeReplies(ChannelHandlerContext& ctx) {
    if (replies_.size() > 0) {
        ctx.write(replies_.take());
    }
}

}  // namespace eddy::ch12

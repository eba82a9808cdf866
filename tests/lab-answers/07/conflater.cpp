#include "conflater.hpp"

namespace eddy::ch07 {

// lab: begin code
void Conflater::write(ChannelHandlerContext& ctx, Message&& message,
                      const ChannelPromise& promise) {
    std::optional<std::string> key;
    if (message.is<Update>()) {
        Update update = std::move(message.as<Update>());
        key = std::move(update.key);
        message = std::move(update.bytes);
    }
    if (!ctx.channel().isOpen() || (waiting_.empty() && ctx.channel().isWritable())) {
        ctx.write(std::move(message), promise);
        return;
    }
    Waiting& place = placeFor(key);
    place.message = std::move(message);
    if (!promise.isVoid()) {
        place.promises.push_back(promise);
    }
    owed_ = OwedReply{ctx};
}

void Conflater::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    drain(ctx);
    ctx.fireChannelWritabilityChanged();
}

void Conflater::handlerRemoved(ChannelHandlerContext& ctx) {
    if (!waiting_.empty()) {
        while (!waiting_.empty()) {
            sendFirst(ctx);
        }
        ctx.flush();
    }
}

Conflater::Waiting& Conflater::placeFor(const std::optional<std::string>& key) {
    if (key && replaceable_.contains(*key)) {
        return *replaceable_.at(*key);
    }
    Waiting& place = waiting_.emplace_back(Waiting{key, {}, {}});
    if (key) {
        replaceable_[*key] = &place;
    } else {
        replaceable_.clear();
    }
    return place;
}

void Conflater::drain(ChannelHandlerContext& ctx) {
    const auto canSend = [&] { return !waiting_.empty() && ctx.channel().isWritable(); };
    if (std::exchange(draining_, true)) {
        return;  // our own flush has made room, and the loop below will see that
    }
    while (canSend()) {
        sendFirst(ctx);
        if (!canSend()) {
            ctx.flush();
        }
    }
    draining_ = false;
}

void Conflater::sendFirst(ChannelHandlerContext& ctx) {
    const auto found =
        waiting_.front().key ? replaceable_.find(*waiting_.front().key) : replaceable_.end();
    if (found != replaceable_.end() && found->second == &waiting_.front()) {
        replaceable_.erase(found);
    }
    Waiting first = std::move(waiting_.front());
    waiting_.pop_front();
    const ChannelPromise sent = first.promises.empty() ? ChannelPromise{} : ctx.newPromise();
    for (const ChannelPromise& promise : first.promises) {
        sent.future().addListener([promise](const ChannelFuture& result) {
            if (result.isSuccess()) {
                promise.trySuccess();
            } else {
                promise.tryFailure(result.cause());
            }
        });
    }
    ctx.write(std::move(first.message), sent);
    if (waiting_.empty()) {
        owed_.release();
    }
}
// lab: end code

}  // namespace eddy::ch07

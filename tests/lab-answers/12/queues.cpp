#include "queues.hpp"

#include "replies.hpp"
#include "request.hpp"
#include "words.hpp"

namespace eddy::ch12 {

// lab: begin code
namespace {

constexpr std::int64_t kLongestWait = 3'600'000;

}  // namespace

std::size_t Queues::size() const {
    const std::scoped_lock lock{mutex_};
    return queues_.size();
}

void Queues::put(const std::string& name, std::string value, bool isReturned) {
    const std::shared_ptr<Waiter> waiter = storeOrPick(name, value, isReturned);
    if (!waiter) {
        return;
    }
    const auto deliver = [this, waiter, value] {
        if (waiter->answer && waiter->ctx->channel().isOpen()) {
            std::exchange(waiter->answer, {})(&value);
        } else {
            put(waiter->queue, value, /*isReturned=*/true);
        }
    };
    if (!waiter->ctx->channel().unsafe().invokeLater(deliver)) {
        put(name, std::move(value), /*isReturned=*/true);
    }
}

std::shared_ptr<Queues::Waiter> Queues::storeOrPick(const std::string& name,
                                                    const std::string& value, bool isReturned) {
    const std::scoped_lock lock{mutex_};
    Queue& queue = queues_[name];
    if (queue.waiters.empty()) {
        queue.values.insert(isReturned ? queue.values.begin() : queue.values.end(), value);
        return nullptr;
    }
    std::shared_ptr<Waiter> first = std::move(queue.waiters.front());
    queue.waiters.pop_front();
    dropIfEmpty(name);
    return first;
}

std::optional<std::string> Queues::takeOrWait(const std::shared_ptr<Waiter>& waiter) {
    const std::scoped_lock lock{mutex_};
    Queue& queue = queues_[waiter->queue];
    if (queue.values.empty()) {
        queue.waiters.push_back(waiter);
        return std::nullopt;
    }
    std::string value = std::move(queue.values.front());
    queue.values.pop_front();
    dropIfEmpty(waiter->queue);
    return value;
}

bool Queues::withdraw(const std::shared_ptr<Waiter>& waiter) {
    const std::scoped_lock lock{mutex_};
    const bool wasInLine = queues_[waiter->queue].waiters.remove(waiter) > 0;
    dropIfEmpty(waiter->queue);
    return wasInLine;
}

void Queues::dropIfEmpty(const std::string& name) {
    if (const Queue& queue = queues_[name]; queue.values.empty() && queue.waiters.empty()) {
        queues_.erase(name);
    }
}

void QueueCommands::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    std::vector<std::string_view> words;
    if (message.is<Request>()) {
        message.as<Request>().unpack(words);
    }
    if (words.empty() || !(spells(words[0], "put") || spells(words[0], "take"))) {
        ctx.fireChannelRead(std::move(message));
        return;
    }
    ctx.fireChannelReadComplete();  // the Session may still have earlier replies in its batch
    if (!ctx.channel().isOpen()) {
        return;
    }
    Replies reply;
    const std::int64_t wait = words.size() == 3 ? parseInteger(words[2]).value_or(-1) : -1;
    if (words.size() == 3 && spells(words[0], "put")) {
        queues_->put(std::string{words[1]}, std::string{words[2]});
        reply.status("OK");
    } else if (wait >= 0 && wait <= kLongestWait) {
        take(ctx, std::string{words[1]}, std::chrono::milliseconds{wait});
        return;
    } else {
        reply.error("ERR use PUT queue value, or TAKE queue milliseconds");
    }
    ctx.writeAndFlush(reply.take());
}

void QueueCommands::handlerRemoved(ChannelHandlerContext& /*ctx*/) {
    if (const auto waiter = std::exchange(waiter_, nullptr)) {
        waiter->answer = {};
        queues_->withdraw(waiter);
    }
}

void QueueCommands::take(ChannelHandlerContext& ctx, std::string queue, Duration patience) {
    waiter_ = std::make_shared<Queues::Waiter>(
        Queues::Waiter{ctx.handle(), std::move(queue),
                       [this, &ctx](const std::string* value) { finish(ctx, value); }});
    if (const std::optional<std::string> value = queues_->takeOrWait(waiter_)) {
        finish(ctx, &*value);
        return;
    }
    pause_ = ctx.channel().pauseReading();
    owed_ = OwedReply{ctx};
    const auto giveUp = [this, &ctx] {
        if (queues_->withdraw(waiter_)) {
            finish(ctx, nullptr);
        }
    };
    timer_ = ctx.schedule(giveUp, patience);
}

void QueueCommands::finish(ChannelHandlerContext& ctx, const std::string* value) {
    waiter_.reset();
    if (timer_) {
        timer_->cancel();
    }
    Replies reply;
    reply.bytesOrNull(value);
    ctx.writeAndFlush(reply.take());
    owed_.release();
    pause_.release();
}
// lab: end code

}  // namespace eddy::ch12

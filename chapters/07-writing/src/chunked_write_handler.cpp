#include <vector>

#include <eddy/chunked_write_handler.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/future_combiners.hpp>
#include <eddy/stream_options.hpp>

namespace eddy {
namespace {

// The bound for chunks that do not show in the pending bytes at once.
constexpr std::size_t kMostChunksInATurn = 16;

WriteBufferWaterMark marksOf(ChannelHandlerContext& ctx) {
    return ctx.channel().option(option::kWriteBufferWaterMark);
}

/// What a write counts for while it waits. Nobody knows how large a stream is, or a message that
/// has yet to be encoded, so one of those is enough to make the channel unwritable.
std::size_t weightOf(ChannelHandlerContext& ctx, const Message& message) {
    const bool hasSize = message.is<ByteBuf>() || message.is<std::string>();
    return hasSize ? detail::sizeOf(message) + detail::Writer::kEntryOverhead : marksOf(ctx).high;
}

}  // namespace

bool ChunkedInput::hasMore() {
    if (!ahead_ && next_) {
        next_(ahead_);
    }
    if (!ahead_) {
        next_ = {};  // which may close a file
    }
    return ahead_.has_value();
}

Message ChunkedInput::take() {
    Message chunk = std::move(ahead_.value());
    ahead_.reset();
    return chunk;
}

void ChunkedWriteHandler::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
}

void ChunkedWriteHandler::handlerRemoved(ChannelHandlerContext& ctx) {
    if (owed_) {
        giveUp(ctx, std::make_exception_ptr(ClosedChannelException{"the stream was cut short"}));
    }
}

void ChunkedWriteHandler::write(ChannelHandlerContext& ctx, Message&& message,
                                const ChannelPromise& promise) {
    const bool isOpen = ctx.channel().isOpen();  // if not, the head fails the write at once
    if (isOpen && owed_) {
        const std::size_t counted = weightOf(ctx, message);
        waiting_.push_back({std::move(message), promise, counted});
        ctx.channel().unsafe().writer().onWriteInTransit(counted);
    } else if (isOpen && message.is<ChunkedInput>()) {
        begin(ctx, {std::move(message), promise});
    } else {
        ctx.write(std::move(message), promise);
    }
}

void ChunkedWriteHandler::begin(ChannelHandlerContext& ctx, Entry&& stream) {
    current_ = std::make_shared<Entry>(std::move(stream));
    owed_ = OwedReply{ctx};
    takeTurnAfterThisPass(ctx);
}

// An ordinary task that queued itself again could run many times in one pass, or with an ioRatio
// of 100 for ever. This kind runs once, and then the loop looks at its other sockets.
void ChunkedWriteHandler::takeTurnAfterThisPass(ChannelHandlerContext& ctx) {
    ctx.executor().executeAfterEventLoopIteration([this, &ctx, stream = std::weak_ptr{current_}] {
        if (stream.expired()) {
            return;
        }
        try {
            takeTurn(ctx);
        } catch (...) {
            giveUp(ctx, std::current_exception());
        }
    });
}

/// The kernel has every earlier chunk. This writes some more, and asks to go on when it has those.
void ChunkedWriteHandler::takeTurn(ChannelHandlerContext& ctx) {
    const std::shared_ptr<Entry> stream = current_;
    auto& input = stream->message.as<ChunkedInput>();
    const std::size_t before = ctx.channel().pendingWriteBytes();
    const std::size_t enough = marksOf(ctx).low;
    std::vector<Future<void>> sent;
    while (input.hasMore() && ctx.channel().pendingWriteBytes() - before < enough &&
           sent.size() < kMostChunksInATurn) {
        sent.push_back(ctx.write(input.take(), ctx.newPromise()));
        if (const std::exception_ptr cause = sent.back().cause()) {
            std::rethrow_exception(cause);
        }
    }

    whenAll(sent).addListener([this, &ctx, more = input.hasMore(),
                               weak = std::weak_ptr{stream}](const Future<void>& all) {
        if (weak.expired() || weak.lock() != current_) {
            return;  // this handler has been removed
        }
        if (!all.isSuccess()) {
            giveUp(ctx, all.cause());
        } else if (more) {
            takeTurnAfterThisPass(ctx);
        } else {
            finish(ctx);
        }
    });
    ctx.flush();
}

void ChunkedWriteHandler::finish(ChannelHandlerContext& ctx) {
    const ChannelPromise finished = std::exchange(current_, nullptr)->promise;
    while (!current_ && !waiting_.empty()) {
        Entry next = std::move(waiting_.front());
        waiting_.pop_front();
        const std::size_t counted = next.counted;
        if (next.message.is<ChunkedInput>()) {
            begin(ctx, std::move(next));
        } else {
            ctx.write(std::move(next.message), next.promise);
        }
        ctx.channel().unsafe().writer().onWriteArrived(counted);
    }
    if (!current_) {
        owed_.release();  // first, or a listener that closes would seem to cut a reply
    }
    finished.trySuccess();
    ctx.flush();
}

void ChunkedWriteHandler::giveUp(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    const std::shared_ptr<Entry> stream = std::exchange(current_, nullptr);
    const std::list<Entry> behind = std::exchange(waiting_, {});
    owed_.release();
    ctx.channel().abort();  // the peer has part of a reply, and must not take it for the whole
    if (stream) {
        detail::failOperation(ctx.channel(), stream->promise, cause);
    }
    for (const Entry& entry : behind) {
        ctx.channel().unsafe().writer().onWriteArrived(entry.counted);
        detail::failOperation(ctx.channel(), entry.promise,
                              std::make_exception_ptr(ClosedChannelException{}));
    }
}

}  // namespace eddy

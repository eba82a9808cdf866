#include <algorithm>

#include <eddy/detail/file_transfer.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/file_region_handler.hpp>
#include <eddy/stream_options.hpp>

namespace eddy {
namespace {

constexpr std::size_t kMostSentInAPass = std::size_t{2} << 20U;
constexpr std::size_t kMostReadInAPass = 65536;
constexpr std::size_t kPieceToWaitWith = 16384;

std::size_t bytesToSend(const Message& message) {
    return detail::Writer::kEntryOverhead +
           (message.is<FileRegion>() ? message.as<FileRegion>().count() : detail::sizeOf(message));
}

}  // namespace

void FileRegionHandler::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
}

void FileRegionHandler::handlerRemoved(ChannelHandlerContext& ctx) {
    if (owed_) {
        failAll(ctx, std::make_exception_ptr(ClosedChannelException{"the file was cut short"}));
    }
}

void FileRegionHandler::write(ChannelHandlerContext& ctx, Message&& message,
                              const ChannelPromise& promise) {
    detail::Writer& writer = ctx.channel().unsafe().writer();
    const bool headWillFailIt = !ctx.channel().isOpen() || writer.isOutputShutdown();
    if (headWillFailIt || (!owed_ && !message.is<FileRegion>())) {
        ctx.write(std::move(message), promise);
        return;
    }
    std::size_t counted = bytesToSend(message);
    if (owed_ && message.is<FileRegion>()) {  // however small it is, it holds a descriptor
        counted = std::max(counted, ctx.channel().option(option::kWriteBufferWaterMark).high);
    }
    queue_.push_back({std::move(message), promise, counted});
    writer.onWriteInTransit(counted);
    if (!owed_) {
        owed_ = std::make_shared<OwedReply>(ctx);
        goOnAfter(ctx, ByteBuf{});
    }
}

/// Writes complete in order. So when this one has, the socket has room and nothing is queued for
/// it, and we may use it ourselves.
void FileRegionHandler::goOnAfter(ChannelHandlerContext& ctx, ByteBuf bytes) {
    const ChannelPromise sent = ctx.newPromise();
    sent.future().addListener([this, &ctx, owed = std::weak_ptr{owed_}](const ChannelFuture& done) {
        if (owed.expired()) {
            return;
        }
        if (done.isSuccess()) {
            goOnAfterThisPass(ctx);
        } else {
            failAll(ctx, done.cause());
        }
    });
    ctx.writeAndFlush(std::move(bytes), sent);
}

void FileRegionHandler::goOnAfterThisPass(ChannelHandlerContext& ctx) {
    ctx.executor().executeAfterEventLoopIteration([this, &ctx, owed = std::weak_ptr{owed_}] {
        try {
            if (!owed.expired() && ctx.channel().isOpen()) {
                sendSome(ctx);
            }
        } catch (...) {
            failAll(ctx, std::current_exception());
        }
    });
}

void FileRegionHandler::sendSome(ChannelHandlerContext& ctx) {
    auto& region = queue_.front().message.as<FileRegion>();
    const int socket = ctx.channel().unsafe().fd();
    const bool mayBypass = socket >= 0 && ctx.pipeline().get<ChannelHandler>().get() == this;
    std::size_t sent = 0;
    if (mayBypass && region.count() > 0) {
        sent = detail::sendFront(region, socket, kMostSentInAPass);
        EDDY_TRACE("sendfile", {"channel", ctx.channel().id()}, {"bytes", sent},
                   {"left", region.count()});
    }
    if (region.count() == 0) {
        finishRegion(ctx);
        return;
    }
    if (sent == kMostSentInAPass) {
        goOnAfterThisPass(ctx);
    } else {
        // If the socket is full, we give the next piece to the outbound buffer, which can wait.
        const std::size_t size = mayBypass ? kPieceToWaitWith : kMostReadInAPass;
        goOnAfter(ctx, detail::readFront(region, ctx.alloc(), size));
    }
    recount(ctx);
}

// Up before down, or the channel would be writable for a moment in between.
void FileRegionHandler::recount(ChannelHandlerContext& ctx) {
    if (!queue_.empty()) {
        const std::size_t left = bytesToSend(queue_.front().message);
        const std::size_t before = std::exchange(queue_.front().counted, left);
        ctx.channel().unsafe().writer().onWriteInTransit(left);
        ctx.channel().unsafe().writer().onWriteArrived(before);
    }
}

void FileRegionHandler::finishRegion(ChannelHandlerContext& ctx) {
    const ChannelPromise finished = queue_.front().promise;
    std::list<Write> done;
    done.splice(done.end(), queue_, queue_.begin());
    while (!queue_.empty() && !queue_.front().message.is<FileRegion>()) {
        done.splice(done.end(), queue_, queue_.begin());
        ctx.write(std::move(done.back().message), done.back().promise);
    }
    if (queue_.empty()) {
        owed_.reset();  // first, or a listener that closes would seem to cut a reply
    }
    const bool hasNext = owed_ != nullptr;
    finished.trySuccess();
    if (hasNext) {
        goOnAfter(ctx, ByteBuf{});
    } else {
        ctx.flush();
    }
    for (const Write& write : done) {
        ctx.channel().unsafe().writer().onWriteArrived(write.counted);
    }
}

void FileRegionHandler::failAll(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    const std::list<Write> failed = std::exchange(queue_, {});
    owed_.reset();
    ctx.channel().abort();  // the peer has part of a file, and must not take it for the whole
    std::exception_ptr why = cause;
    for (const Write& write : failed) {
        ctx.channel().unsafe().writer().onWriteArrived(write.counted);
        detail::failOperation(ctx.channel(), write.promise, why);
        why = std::make_exception_ptr(ClosedChannelException{});
    }
}

}  // namespace eddy

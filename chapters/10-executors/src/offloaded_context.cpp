#include <eddy/detail/offloaded_context.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
namespace {

/// An event that skipped this context would overtake the others that are going its way.
NewHandler takingWholeDirections(NewHandler handler) {
    if (handler.mask == 0) {
        handler.mask = kInboundEvents;  // it works in handlerAdded, and input must wait for that
    }
    for (const EventMask direction : {kInboundEvents, kOutboundEvents}) {
        if ((handler.mask & direction) != 0) {
            handler.mask |= direction;
        }
    }
    return handler;
}

}  // namespace

OffloadedContext::OffloadedContext(Channel& channel, NewHandler&& handler,
                                   SingleThreadEventExecutor& executor, BacklogLimit limit)
    : ChannelHandlerContext{channel, standIn(), takingWholeDirections(handler)},
      callee_{std::move(handler.handler)},
      locals_{HandlerLocals{.handler = callee_.get()}},
      executor_{executor.shared_from_this(), &executor},
      backlog_{limit} {
    if (executor.state() == SingleThreadEventExecutor::State::NotStarted) {
        executor.execute([] {});  // if its thread will not start, `addLast` is the place to say so
    }
}

// lab: begin handing
void OffloadedContext::handOver(Call call, std::size_t bytes) {
    backlog_.onQueued(channel(), bytes);
    Task task = [this, self = handle(), callee = callee_, bytes, call = std::move(call)]() mutable {
        call(*callee, *this);
        // The receipt joins the loop's queue behind everything that the callback sent there. It
        // takes our share of the handler along, so that a handler is destroyed on the loop.
        invokeLater(channel().eventLoop(), [this, self, callee = std::move(callee), bytes] {
            backlog_.onFinished(bytes);
        });
    };
    if (!invokeLater(*executor_, std::move(task))) {
        runWithoutExecutor(std::move(task));  // NOLINT(bugprone-use-after-move)
    }
}

void OffloadedContext::runWithoutExecutor(Task task) {
    // The close comes first, or a reply from this task could overtake those still on their way back
    // to the loop. The close may itself cause callbacks, so this one keeps its place in `owed_`.
    owed_.push_back(std::move(task));
    if (channel().isOpen()) {
        log(LogLevel::Warning, "closed channel " + std::to_string(channel().id()) + ", since " +
                                   executor_->name() + " has shut down");
        channel().unsafe().close();
    }
    // They run after the executor's last task, on whichever thread sees it end.
    for (Task& next : std::exchange(owed_, {})) {
        executor_->terminationFuture().addListener(
            [next = std::move(next)](const Future<void>&) mutable { next(); });
    }
}

void OffloadedContext::handOverFirst(Call call) {
    wasAdded_ = true;
    handOver(std::move(call));
}

// Later events must not overtake those that are away on the executor. So a removed handler's
// context stays in the list until all of them are back, and meanwhile only passes events on.

void OffloadedContext::unlink(ChannelHandlerContext* heir) {
    if (!wasAdded_) {
        ChannelHandlerContext::unlink(heir);
    }
}

void OffloadedContext::handOverLast(Call call) {
    handOver([this, call = std::move(call)](ChannelHandler& handler,
                                            ChannelHandlerContext& own) mutable {
        std::exchange(locals_, std::nullopt).reset();
        call(handler, own);
    });
    callee_ = std::make_shared<ChannelHandler>();
    backlog_.whenEmpty(*this, [this] { ChannelHandlerContext::unlink(nullptr); });
}
// lab: end handing

}  // namespace eddy::detail

#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/offloaded_handler.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {

OffloadedHandler::OffloadedHandler(std::shared_ptr<ChannelHandler> handler,
                                   SingleThreadEventExecutor& executor, BacklogLimit limit)
    : handler_{std::move(handler)},
      executor_{executor.shared_from_this(), &executor},
      backlog_{limit} {
    if (executor.state() == SingleThreadEventExecutor::State::NotStarted) {
        executor.execute([] {});  // if its thread will not start, `addLast` is the place to say so
    }
}

void OffloadedHandler::handOver(ChannelHandlerContext& ctx, Call call, std::size_t bytes) {
    // lab: begin handOver
    backlog_.onQueued(ctx.channel(), bytes);
    Task task = [self = shared_from_this(), handler = handler_, handle = ctx.handle(), bytes,
                 call = std::move(call)]() mutable {
        call(*handler, *handle);
        // The receipt joins the loop's queue behind everything that the callback sent there.
        invokeLater(handle->channel().eventLoop(),
                    [self, handle, bytes] { self->backlog_.onFinished(bytes); });
    };
    if (!invokeLater(*executor_, std::move(task))) {
        runWithoutExecutor(ctx.channel(), std::move(task));  // NOLINT(bugprone-use-after-move)
    }
    // lab: end handOver
}

void OffloadedHandler::runWithoutExecutor(Channel& channel, Task task) {
    // The close comes first, or a reply from this task could overtake those still on their way back
    // to the loop. The close may itself cause callbacks, so this one keeps its place in `owed_`.
    owed_.push_back(std::move(task));
    if (channel.isOpen()) {
        log(LogLevel::Warning, "closed channel " + std::to_string(channel.id()) + ", since " +
                                   executor_->name() + " has shut down");
        channel.unsafe().transport->close();
    }
    // They run after the executor's last task, on whichever thread sees it end.
    for (Task& next : std::exchange(owed_, {})) {
        executor_->terminationFuture().addListener(
            [next = std::move(next)](const Future<void>&) mutable { next(); });
    }
}

template <auto Callback, typename... Arguments>
OffloadedHandler::Call OffloadedHandler::eventCall(Event event, Arguments... arguments) {
    return [event, ... kept = std::move(arguments)](ChannelHandler& handler,
                                                    ChannelHandlerContext& ctx) mutable {
        EDDY_TRACE_SPAN(nameOf(event), {"channel", ctx.channel().id()}, {"handler", ctx.name()},
                        {"message", summarize(kept...)});
        try {
            (handler.*Callback)(ctx, std::move(kept)...);
        } catch (...) {
            routeCurrentException(ctx, &handler, event);
        }
    };
}

template <auto Callback, typename... Arguments>
OffloadedHandler::Call OffloadedHandler::operationCall(Event event, ChannelPromise promise,
                                                       Arguments... arguments) {
    return [event, promise = std::move(promise), ... kept = std::move(arguments)](
               ChannelHandler& handler, ChannelHandlerContext& ctx) mutable {
        EDDY_TRACE_SPAN(nameOf(event), {"channel", ctx.channel().id()}, {"handler", ctx.name()},
                        {"message", summarize(kept...)});
        try {
            (handler.*Callback)(ctx, std::move(kept)..., promise);
        } catch (...) {
            failOperation(ctx.channel(), promise, blameCurrentException(ctx));
        }
    };
}

void OffloadedHandler::whenFinished(ChannelHandlerContext& ctx, Task then) {
    backlog_.whenEmpty(ctx, std::move(then));
}

void OffloadedHandler::handlerAdded(ChannelHandlerContext& ctx) {
    handOver(ctx, [](ChannelHandler& handler, ChannelHandlerContext& own) {
        try {
            handler.handlerAdded(own);
        } catch (...) {
            own.pipeline().remove(handler).fireExceptionCaught(std::current_exception());
        }
    });
}

void OffloadedHandler::handlerRemoved(ChannelHandlerContext& ctx) {
    handOver(ctx, [](ChannelHandler& handler, ChannelHandlerContext& own) {
        try {
            handler.handlerRemoved(own);
        } catch (...) {
            own.pipeline().fireExceptionCaught(std::current_exception());
        }
    });
    // Events still queue behind the earlier ones, but from now on are only passed on.
    handler_ = std::make_shared<ChannelHandler>();
}

void OffloadedHandler::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    const std::size_t bytes = sizeOf(message);
    handOver(ctx, eventCall<&ChannelHandler::channelRead>(Event::ChannelRead, std::move(message)),
             bytes);
}

void OffloadedHandler::write(ChannelHandlerContext& ctx, Message&& message,
                             const ChannelPromise& promise) {
    const std::size_t bytes = sizeOf(message);
    Call call = operationCall<&ChannelHandler::write>(Event::Write, promise, std::move(message));
    ctx.channel().unsafe().writer->onWriteQueued(bytes);
    handOver(ctx, [bytes, call = std::move(call)](ChannelHandler& handler,
                                                  ChannelHandlerContext& own) mutable {
        call(handler, own);
        own.channel().unsafe().writer->onWriteFinished(bytes);
    });
}

void OffloadedHandler::channelRegistered(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::channelRegistered>(Event::ChannelRegistered));
}

void OffloadedHandler::channelActive(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::channelActive>(Event::ChannelActive));
}

void OffloadedHandler::channelReadComplete(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::channelReadComplete>(Event::ChannelReadComplete));
}

void OffloadedHandler::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    handOver(ctx, eventCall<&ChannelHandler::userEventTriggered>(Event::UserEventTriggered,
                                                                 std::move(event)));
}

void OffloadedHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::channelWritabilityChanged>(
                      Event::ChannelWritabilityChanged));
}

void OffloadedHandler::exceptionCaught(ChannelHandlerContext& ctx,
                                       const std::exception_ptr& cause) {
    handOver(ctx, eventCall<&ChannelHandler::exceptionCaught>(Event::ExceptionCaught, cause));
}

void OffloadedHandler::channelInactive(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::channelInactive>(Event::ChannelInactive));
}

void OffloadedHandler::channelUnregistered(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::channelUnregistered>(Event::ChannelUnregistered));
}

void OffloadedHandler::bind(ChannelHandlerContext& ctx, const SocketAddress& local,
                            const ChannelPromise& promise) {
    handOver(ctx, operationCall<&ChannelHandler::bind>(Event::Bind, promise, local));
}

void OffloadedHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                               const ChannelPromise& promise) {
    handOver(ctx, operationCall<&ChannelHandler::connect>(Event::Connect, promise, remote));
}

void OffloadedHandler::read(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::read>(Event::Read));
}

void OffloadedHandler::flush(ChannelHandlerContext& ctx) {
    handOver(ctx, eventCall<&ChannelHandler::flush>(Event::Flush));
}

void OffloadedHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    handOver(ctx, operationCall<&ChannelHandler::close>(Event::Close, promise));
}

}  // namespace eddy::detail

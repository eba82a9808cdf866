// What the pipeline calls in place of an offloaded handler. It wraps each callback up with its
// arguments, and gives it to the context. It has no state, so one serves them all.

#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/offloaded_context.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {
namespace {

using Call = OffloadedContext::Call;

OffloadedContext& offloaded(ChannelHandlerContext& ctx) noexcept {
    return static_cast<OffloadedContext&>(ctx);
}

template <auto Callback, typename... Arguments>
Call eventCall(Event event, Arguments... arguments) {
    return [event, ... kept = std::move(arguments)](ChannelHandler& handler,
                                                    ChannelHandlerContext& ctx) mutable {
        EDDY_TRACE_SPAN(nameOf(event), {"channel", ctx.channel().id()}, {"handler", ctx.name()},
                        {"message", summarize(kept...)}, {"text", excerptOf(kept...)});
        try {
            (handler.*Callback)(ctx, std::move(kept)...);
        } catch (...) {
            routeCurrentException(ctx, &handler, event);
        }
    };
}

template <auto Callback, typename... Arguments>
Call operationCall(Event event, ChannelPromise promise, Arguments... arguments) {
    return [event, promise = std::move(promise), ... kept = std::move(arguments)](
               ChannelHandler& handler, ChannelHandlerContext& ctx) mutable {
        EDDY_TRACE_SPAN(nameOf(event), {"channel", ctx.channel().id()}, {"handler", ctx.name()},
                        {"message", summarize(kept...)}, {"text", excerptOf(kept...)});
        try {
            (handler.*Callback)(ctx, std::move(kept)..., promise);
        } catch (...) {
            failOperation(ctx.channel(), promise, blameCurrentException(ctx));
        }
    };
}

class StandIn final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOverFirst([](ChannelHandler& handler, ChannelHandlerContext& own) {
            try {
                handler.handlerAdded(own);
            } catch (...) {
                own.pipeline().remove(handler).fireExceptionCaught(std::current_exception());
            }
        });
    }

    void handlerRemoved(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOverLast([](ChannelHandler& handler, ChannelHandlerContext& own) {
            try {
                handler.handlerRemoved(own);
            } catch (...) {
                own.pipeline().fireExceptionCaught(std::current_exception());
            }
        });
    }

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        const std::size_t bytes = sizeOf(message);
        offloaded(ctx).handOver(
            eventCall<&ChannelHandler::channelRead>(Event::ChannelRead, std::move(message)), bytes);
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        const std::size_t bytes = sizeOf(message);
        Call call =
            operationCall<&ChannelHandler::write>(Event::Write, promise, std::move(message));
        ctx.channel().unsafe().writer().onWriteInTransit(bytes);
        offloaded(ctx).handOver([bytes, call = std::move(call)](
                                    ChannelHandler& handler, ChannelHandlerContext& own) mutable {
            call(handler, own);
            own.channel().unsafe().writer().onWriteArrived(bytes);
        });
    }

    void channelRegistered(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(
            eventCall<&ChannelHandler::channelRegistered>(Event::ChannelRegistered));
    }

    void channelActive(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(eventCall<&ChannelHandler::channelActive>(Event::ChannelActive));
    }

    void channelReadComplete(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(
            eventCall<&ChannelHandler::channelReadComplete>(Event::ChannelReadComplete));
    }

    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        offloaded(ctx).handOver(eventCall<&ChannelHandler::userEventTriggered>(
            Event::UserEventTriggered, std::move(event)));
    }

    void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(eventCall<&ChannelHandler::channelWritabilityChanged>(
            Event::ChannelWritabilityChanged));
    }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        offloaded(ctx).handOver(
            eventCall<&ChannelHandler::exceptionCaught>(Event::ExceptionCaught, cause));
    }

    void channelInactive(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(
            eventCall<&ChannelHandler::channelInactive>(Event::ChannelInactive));
    }

    void channelUnregistered(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(
            eventCall<&ChannelHandler::channelUnregistered>(Event::ChannelUnregistered));
    }

    void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
              const ChannelPromise& promise) override {
        offloaded(ctx).handOver(operationCall<&ChannelHandler::bind>(Event::Bind, promise, local));
    }

    void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                 const ChannelPromise& promise) override {
        offloaded(ctx).handOver(
            operationCall<&ChannelHandler::connect>(Event::Connect, promise, remote));
    }

    void read(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(eventCall<&ChannelHandler::read>(Event::Read));
    }

    void flush(ChannelHandlerContext& ctx) override {
        offloaded(ctx).handOver(eventCall<&ChannelHandler::flush>(Event::Flush));
    }

    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        offloaded(ctx).handOver(operationCall<&ChannelHandler::close>(Event::Close, promise));
    }
};

}  // namespace

ChannelHandler& OffloadedContext::standIn() {
    static StandIn& only = *new StandIn;  // never destroyed, since a loop may outlive `main`
    return only;
}

}  // namespace eddy::detail
